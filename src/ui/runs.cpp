#include "ui/runs.h"

#include <ctime>

#include "base/parallel.h"
#include "job/run_check.h"
#include "report/findings.h"
#include "rowdiff/compare.h"
#include "ui/difference_pages.h"
#include "ui/json.h"

namespace rowdiff::ui {

std::uint64_t Runs::start(std::vector<NamedOptions> checks) {
  const std::scoped_lock control(control_);
  worker_ = {};
  {
    const std::scoped_lock lock(mutex_);
    ++run_;
    results_ = {};
  }
  launch([this, checks = std::move(checks)](const std::stop_token& stop) {
    for (const auto& earlier : std::filesystem::directory_iterator(folder_)) {
      std::filesystem::remove(earlier);
    }
    const Stopwatch stopwatch;
    JobResult job{.title = "Chosen tables", .noun = "table", .started = std::time(nullptr)};
    for (std::size_t i = 0; i < checks.size(); ++i) {
      begin_check(checks[i].name, i, checks.size());
      job.checks.push_back(compare_one(i, checks[i], stop));
    }
    job.seconds = stopwatch.seconds();
    const std::scoped_lock lock(mutex_);
    results_ = std::move(job);
  });
  return run_;
}

void Runs::compare_again(std::uint64_t run, std::size_t check, NamedOptions changed) {
  const std::scoped_lock control(control_);
  result(run, check);
  launch([this, check, changed = std::move(changed)](const std::stop_token& stop) {
    begin_check(changed.name, 0, 1);
    CheckResult fresh = compare_one(check, changed, stop);
    std::filesystem::remove(file(check, "sql"));
    const std::scoped_lock lock(mutex_);
    results_.checks.at(check) = std::move(fresh);
    task_.pages.reset();
  });
}

void Runs::write_repair(std::uint64_t run, std::size_t check, NamedOptions same) {
  const std::scoped_lock control(control_);
  const Summary shown = result(run, check).summary.value_or(Summary());
  same.options.output.files = {file(check, "sql")};
  launch([this, shown, same = std::move(same)](const std::stop_token& stop) {
    begin_check(same.name, 0, 1);
    const Summary now = compare(same.options, *this, stop);
    if (now.changed != shown.changed || now.a.unpaired != shown.a.unpaired ||
        now.b.unpaired != shown.b.unpaired) {
      notice(fmt::format("the data has changed since the report, and now {}", finding(now)));
    }
  });
}

void Runs::cancel() {
  const std::scoped_lock control(control_);
  worker_ = {};
}

std::string Runs::status() {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, std::chrono::milliseconds(200), [&] { return task_.state != "running"; });
  return JsonObject()
      .count("run", run_)
      .text("state", task_.state)
      .raw("failure", task_.failure ? failure_json(*task_.failure) : "null")
      .list("notices", task_.notices)
      .text("check", task_.check)
      .count("checksDone", task_.checks_done)
      .count("checks", task_.checks)
      .text("stage", task_.stage)
      .count("rows", task_.rows)
      .raw("fraction", task_.fraction ? fmt::format("{:.4f}", *task_.fraction) : "null")
      .seconds(task_.stopwatch.seconds())
      .json();
}

JobResult Runs::results(std::uint64_t run) {
  const std::scoped_lock lock(mutex_);
  require(run);
  return results_;
}

CheckResult Runs::result(std::uint64_t run, std::size_t check) {
  const std::scoped_lock lock(mutex_);
  return require(run, check);
}

std::shared_ptr<DifferencePages> Runs::pages(std::uint64_t run, std::size_t check) {
  const std::scoped_lock lock(mutex_);
  const CheckResult& result = require(run, check);
  if (!task_.pages || task_.paged_check != check) {
    task_.pages = std::make_shared<DifferencePages>(file(check, "csv"), result.summary.value_or(Summary()));
    task_.paged_check = check;
  }
  return task_.pages;
}

const CheckResult& Runs::require(std::uint64_t run, std::size_t check) const {
  require(run);
  if (check >= results_.checks.size()) {
    throw Error("the run has no such table");
  }
  return results_.checks[check];
}

std::string Runs::file(std::size_t check, std::string_view extension) const {
  return folder_ / fmt::format("{}.{}", check, extension);
}

void Runs::progress(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  task_.stage = progress.stage;
  task_.rows = progress.rows;
  task_.fraction = progress.fraction;
}

void Runs::launch(std::function<void(const std::stop_token&)> work) {
  worker_ = {};
  {
    const std::scoped_lock lock(mutex_);
    task_ = {.state = "running"};
  }
  worker_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
    std::string_view state = "done";
    std::optional<Error> failure;
    try {
      work(stop);
    } catch (const Cancelled&) {
      state = "cancelled";
    } catch (const std::exception& trouble) {
      state = "failed";
      failure = as_error(trouble);
    }
    const std::scoped_lock lock(mutex_);
    task_.state = state;
    task_.failure = failure;
    task_.notices = take();
    ended_.notify_all();
  });
}

void Runs::begin_check(const std::string& name, std::size_t done, std::size_t all) {
  progress({.stage = "opening"});
  const std::scoped_lock lock(mutex_);
  task_.check = name;
  task_.checks_done = done;
  task_.checks = all;
}

CheckResult Runs::compare_one(std::size_t check, NamedOptions named, const std::stop_token& stop) {
  CheckResult fresh{.name = named.name, .stem = std::to_string(check)};
  named.options.output.files = {file(check, "html"), file(check, "csv")};
  const Stopwatch stopwatch;
  try {
    fresh.summary = compare(named.options, *this, stop);
  } catch (const std::exception& failure) {
    fresh.error = as_error(failure);
  }
  fresh.seconds = stopwatch.seconds();
  fresh.notices = take();
  return fresh;
}

void Runs::require(std::uint64_t run) const {
  if (run != run_ || results_.checks.empty()) {
    throw Error("these results are gone", "another run has taken their place; run the comparison again");
  }
}

}  // namespace rowdiff::ui
