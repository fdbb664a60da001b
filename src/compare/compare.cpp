#include "rowdiff/compare.h"

#include <chrono>

#include "compare/comparison.h"
#include "compare/summary_file.h"
#include "report/report.h"
#include "report/summary_writer.h"

namespace rowdiff {

Summary compare(const Options& options, Observer& observer) {
  const auto start = std::chrono::steady_clock::now();
  const auto seconds = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  try {
    const std::unique_ptr<Destination> summary_file = open_summary_file(options);
    for (const std::string& output : options.output.files) {
      check_not_input(options, output);
    }
    check_outputs(options.output);
    Summary summary =
        Comparison(options, open_sides(options, observer), share_out(options.resources), observer).run();
    summary.seconds = seconds();
    if (summary_file) {
      summary_file->write(summary_as_json(summary));
      summary_file->commit();
    }
    return summary;
  } catch (const std::exception& failure) {
    record_failure(options, failure, seconds());
    throw;
  }
}

}  // namespace rowdiff
