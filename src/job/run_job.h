#pragma once

#include <span>
#include <stop_token>

#include "job/job.h"
#include "job/result.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// Follows a job from check to check. One call at a time, from any thread.
class JobListener {
 public:
  virtual ~JobListener() = default;

  // The checks that come next. Those of whole databases are known only when their turn comes.
  virtual void coming(std::span<const std::string> /*names*/) {}
  virtual void finished(const CheckResult& /*result*/) {}
};

// `rowdiff A B` on whole databases or folders, as a job. `options.output.files` may name its folder.
Job job_for_all_tables(const Options& options);

// Runs the checks that `run.job` selects, fills the folder in `run.output.files`, if any, and sends the mail.
// A check that fails is part of the result. An Error means that the job could not start or could not write.
// It is mailed, and like Cancelled it leaves the folder as it was.
JobResult run_job(const Job& job, const Options& run, Observer& observer, JobListener& listener,
                  const std::stop_token& stop);

// Tells the job's recipients, if it has any, of a failure that is no check's own. A mail that does not go out
// gets a notice.
void mail_failure(const Job& job, const Options& run, const std::exception& failure, Observer& observer,
                  const std::stop_token& stop);

// What `run_job` would do, in whole lines. It connects to nothing and writes nothing.
std::string dry_run(const Job& job, const Options& run, Observer& observer);

}  // namespace rowdiff
