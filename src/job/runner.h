#pragma once

#include "job/report_folder.h"
#include "job/run_job.h"

namespace rowdiff {

// Runs the selected checks, as many at once as `run` allows, and fills in `result.checks` and `result.kept`.
// `folder` may be null.
void run_checks(const Job& job, const std::vector<const Check*>& selected, const Options& run,
                ReportFolder* folder, JobResult& result, Observer& observer, JobListener& listener,
                const std::stop_token& stop);

}  // namespace rowdiff
