#include "rowdiff/compare.h"

#include <fmt/core.h>

#include "base/deadline.h"
#include "base/parallel.h"
#include "compare/aggregates/aggregates.h"
#include "compare/comparison.h"
#include "compare/conduct.h"
#include "compare/keys/live_tables.h"
#include "compare/summary_file.h"
#include "report/report.h"
#include "report/summary_writer.h"
#include "row/duration.h"

namespace rowdiff {

void in_time(const ResourceOptions& options, const std::stop_token& stop,
             const std::function<void(const Resources&)>& work) {
  const Deadline deadline(
      options.timeout.empty() ? std::nullopt : std::optional(parse_duration("--timeout", options.timeout)),
      stop);
  Resources resources = share_out(options);
  resources.stop = deadline.token();
  try {
    work(resources);
  } catch (const std::exception&) {
    if (deadline.expired()) {
      throw Error(fmt::format("timed out after {}", options.timeout), "allow more time with --timeout");
    }
    throw_if_cancelled(stop);
    throw;
  }
}

Summary compare(const Options& options, Observer& observer, const std::stop_token& stop) {
  return conduct(options, stop, [&](const Resources& resources) {
    return compare_sides(options, open_sides(options, observer, resources.stop), resources, observer);
  });
}

Summary compare_sides(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                      Observer& observer, const PassRole& role) {
  if (options.aggregates) {
    return compare_aggregates(options, std::move(sides), resources, observer);
  }
  if (!options.keys_from.empty() || !options.recheck.empty()) {
    return compare_live_tables(options, std::move(sides), resources, observer, role);
  }
  return Comparison(options, std::move(sides), resources, observer).run(role);
}

Summary conduct(const Options& options, const std::stop_token& stop,
                const std::function<Summary(const Resources&)>& work) {
  const Stopwatch stopwatch;
  try {
    std::unique_ptr<Destination> summary_file = open_summary_file(options);
    for (const std::string& output : options.output.files) {
      check_not_input(options, output);
    }
    check_outputs(options.output);
    Publication publication;
    Summary summary;
    in_time(options.resources, stop, [&](Resources resources) {
      resources.publication = &publication;
      summary = work(resources);
    });
    summary.seconds = stopwatch.seconds();
    if (summary_file) {
      summary_file->write(summary_as_json(summary));
      publication.add(std::move(summary_file));
    }
    throw_if_cancelled(stop);
    publication.commit();
    return summary;
  } catch (const std::exception& failure) {
    record_failure(options, failure, stopwatch.seconds());
    throw;
  }
}

}  // namespace rowdiff
