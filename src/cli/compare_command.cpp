#include <unistd.h>

#include "cli/command.h"
#include "cli/terminal.h"
#include "report/summary_writer.h"
#include "rowdiff/compare.h"

namespace rowdiff {

int run_compare(Options& options) {
  OutputOptions& output = options.output;
  if (options.quiet) {
    output.format.clear();
  } else if (output.format.empty() && output.files.empty() && output.summary != "-") {
    output.format = ::isatty(STDOUT_FILENO) != 0 ? "text" : "csv";
  }
  output.colour = shows_colour(STDOUT_FILENO);

  const Summary summary = [&] {
    Terminal terminal(options);
    return compare(options, terminal);
  }();
  if (!options.quiet) {
    tell(summary_in_words(summary, shows_colour(STDERR_FILENO)));
  }
  return summary.passed ? kExitEqual : kExitDifferent;
}

}  // namespace rowdiff
