#include <fmt/core.h>
#include <unistd.h>

#include "base/words.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compare/cat.h"
#include "compare/dump.h"
#include "sort/dump_source.h"

namespace rowdiff {

int run_dump(Options& options) {
  if (options.output.files.empty()) {
    throw Error("dump needs --output",
                "give -o FILE.rdump, -o - for standard output, or -o FOLDER for a whole database");
  }
  const std::string& path = options.output.files.front();
  if (path == "-" && ::isatty(STDOUT_FILENO) != 0) {
    throw Error("a dump is binary, and standard output is a terminal", "send it to a file or a pipe");
  }
  const DeferredSignals signals;
  Terminal terminal(options);
  const DumpTotals totals = dump(options, terminal, signals.stop());
  terminal.notice(fmt::format("dumped {}{} to {}", counted(totals.rows, "row"),
                              totals.tables > 0 ? " of " + counted(totals.tables, "table") : "",
                              path == "-" ? "standard output" : path));
  return kExitEqual;
}

int run_cat(Options& options) {
  if (names_database(options.a.source)) {
    throw Error("cat reads a dump, not a database",
                "`rowdiff dump SOURCE -o - | rowdiff cat -` prints a table");
  }
  DumpSource source(std::make_unique<Input>(options.a.source), {});
  File output = File::standard_output();
  write_as_csv(source, share_out(options.resources), output);
  return kExitEqual;
}

}  // namespace rowdiff
