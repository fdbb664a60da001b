#pragma once

#include <condition_variable>
#include <filesystem>
#include <functional>
#include <thread>

#include "base/deadline.h"
#include "job/job_text.h"
#include "job/result.h"
#include "ui/notices.h"

namespace rowdiff::ui {

class DifferencePages;

// The latest run and its results. One task at a time works in the background, and starting one cancels the
// one before. A task's options, and the passwords in them, go when it ends. Safe from several threads.
class Runs : private Notices {
 public:
  // The results go to `folder`.
  explicit Runs(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Replaces all results, and returns the run's number.
  std::uint64_t start(std::vector<NamedOptions> checks);
  // Replaces one result.
  void compare_again(std::uint64_t run, std::size_t check, NamedOptions changed);
  // Compares once more, for the script alone. It may be refused, and that must not cost the report.
  void write_repair(std::uint64_t run, std::size_t check, NamedOptions same);
  // Returns once the work has stopped, on the servers too.
  void cancel();

  // As JSON. It waits for a moment if a task is at work, unless that ends.
  std::string status();

  // Those with a `run` throw Error unless it is the latest, and is complete.
  JobResult results(std::uint64_t run);
  CheckResult result(std::uint64_t run, std::size_t check);
  std::shared_ptr<DifferencePages> pages(std::uint64_t run, std::size_t check);
  std::string file(std::size_t check, std::string_view extension) const;

 private:
  struct Task {
    std::string_view state = "none";  // or running, done, cancelled, failed
    std::optional<Error> failure;
    std::vector<std::string> notices;
    std::string check;
    std::size_t checks_done = 0;
    std::size_t checks = 1;
    std::string stage;
    std::uint64_t rows = 0;
    std::optional<double> fraction;
    Stopwatch stopwatch;
    std::shared_ptr<DifferencePages> pages;  // of the check that was looked at last
    std::size_t paged_check = 0;
  };

  void progress(const Progress& progress) override;
  void launch(std::function<void(const std::stop_token&)> work);
  void begin_check(const std::string& name, std::size_t done, std::size_t all);
  CheckResult compare_one(std::size_t check, NamedOptions named, const std::stop_token& stop);
  void require(std::uint64_t run) const;
  const CheckResult& require(std::uint64_t run, std::size_t check) const;

  const std::filesystem::path folder_;
  std::mutex control_;  // of `worker_`; taken before `mutex_`
  std::mutex mutex_;
  std::condition_variable ended_;
  std::uint64_t run_ = 0;
  JobResult results_;
  Task task_;
  std::jthread worker_;  // last, so that it ends before the rest
};

}  // namespace rowdiff::ui
