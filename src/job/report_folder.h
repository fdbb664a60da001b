#pragma once

#include <map>
#include <mutex>

#include "base/output_folder.h"
#include "job/result.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// The folder of a job's reports, and its history. Nothing in it changes before `publish`.
class ReportFolder {
 public:
  // Throws Error if the folder is not rowdiff's, is in use, or holds one of `inputs` as a file of rowdiff's.
  ReportFolder(const std::string& path, const std::vector<std::string>& inputs);

  // By name, as the previous run left them.
  const std::map<std::string, CheckRecord>& earlier() const { return earlier_; }
  bool mail_owed() const { return history_.mail_owed; }

  // What the check's files are called. It stays the same from run to run.
  std::string stem_for(const std::string& name);

  // The next two are safe from several threads, for different checks.
  void add_outputs(const std::string& stem, OutputOptions& output) const;
  // Sets the result against the previous run, and gives it a page if the comparison wrote none.
  void settle(CheckResult& result, const Options& options, Observer& observer, const std::stop_token& stop);

  // Writes the files of the job as a whole and moves everything into place. Of the checks that did not run,
  // those in `job.kept` keep their files.
  void publish(const JobResult& job, bool mail_owed);
  void note_mail_sent();

 private:
  void write(const std::string& name, std::string_view text) const;
  void follow_keys(CheckResult& result, const Summary& summary, CheckRecord& record, const Options& options,
                   Observer& observer, const std::stop_token& stop) const;

  OutputFolder folder_;
  History history_;
  std::map<std::string, CheckRecord> earlier_;
  FileNamer namer_;
  std::set<std::string> reserved_stems_;  // in lower case
  std::mutex mutex_;
  std::map<std::string, CheckRecord> settled_;
};

}  // namespace rowdiff
