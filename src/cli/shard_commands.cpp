#include <fmt/core.h>
#include <unistd.h>

#include "base/words.h"
#include "cli/command.h"
#include "cli/compare_command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compare/summary_file.h"
#include "report/findings.h"
#include "rowdiff/error.h"
#include "shard/shards.h"

namespace rowdiff {
namespace {

// It is no output of a comparison, so the options must not keep it as one.
std::string take_output(Options& options, std::string_view command, std::string_view example) {
  if (options.output.files.empty()) {
    throw Error(fmt::format("{} needs --output", command), fmt::format("give -o {}", example));
  }
  return std::exchange(options.output.files, {}).front();
}

}  // namespace

int run_shard_plan(Options& options) {
  try {
    if (options.shard.shards == 0) {
      throw Error("shard plan needs --shards", "give a few times as many as will run at once");
    }
    const std::string path = take_output(options, "shard plan", "plan.json");
    const DeferredSignals signals;
    Terminal terminal(options);
    shard::make_plan(options, path, terminal, signals.stop());
    return kExitEqual;
  } catch (const std::exception& failure) {
    record_failure(options, failure, 0);
    throw;
  }
}

int run_one_shard(Options& options) {
  if (options.shard.operands.size() != 2) {
    throw Error("expected a plan and the number of a shard", "see `rowdiff shard run --help`");
  }
  const std::string path = take_output(options, "shard run", "PART");
  if (path == "-" && ::isatty(STDOUT_FILENO) != 0) {
    throw Error("a part is binary, and standard output is a terminal", "send it to a file or a pipe");
  }
  const DeferredSignals signals;
  Terminal terminal(options);
  const Summary summary = shard::run_shard(options, path, terminal, signals.stop());
  terminal.notice(fmt::format("shard {}: {} of A and {} of B, with {}, in {}", options.shard.operands[1],
                              counted(summary.a.rows, "row"), grouped(summary.b.rows),
                              counted(differing_rows(summary), "difference"),
                              path == "-" ? "standard output" : path));
  return kExitEqual;
}

int run_shard_combine(Options& options) { return compare_and_tell(options, shard::combine); }

}  // namespace rowdiff
