#include "cli/compare_command.h"

#include <unistd.h>

#include <utility>

#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compare/summary_file.h"
#include "job/job_text.h"
#include "report/summary_writer.h"
#include "rowdiff/compare.h"

namespace rowdiff {

int compare_and_tell(Options& options, const Comparer& comparer) {
  OutputOptions& output = options.output;
  if (options.quiet) {
    output.format.clear();
  } else if (output.format.empty() && output.files.empty() && output.summary != "-") {
    output.format = ::isatty(STDOUT_FILENO) != 0 ? "text" : "csv";
  }
  output.colour = shows_colour(STDOUT_FILENO);

  const Summary summary = [&] {
    const DeferredSignals signals;
    Terminal terminal(options);
    return comparer(options, terminal, signals.stop());
  }();
  if (!options.quiet) {
    tell(summary_in_words(summary, shows_colour(STDERR_FILENO)));
  }
  return summary.passed ? kExitEqual : kExitDifferent;
}

int run_compare(Options& options) {
  if (compares_all_tables(options)) {
    return run_all_tables(options);
  }
  std::unique_ptr<Destination> job;
  try {
    check_for_one_table(options);
    if (!options.job.write_job.empty()) {
      job = draft_job(options, {});
    }
  } catch (const Error& mistake) {
    record_failure(options, mistake, 0);
    throw;
  }
  // Standard output holds no earlier job, and has the job before the differences.
  if (options.job.write_job == "-") {
    std::exchange(job, nullptr)->commit();
  }
  return compare_and_tell(options,
                          [&](const Options& settled, Observer& observer, const std::stop_token& stop) {
                            Summary summary = compare(settled, observer, stop);
                            if (job) {
                              job->commit();
                            }
                            return summary;
                          });
}

}  // namespace rowdiff
