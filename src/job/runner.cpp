#include "job/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/deadline.h"
#include "base/file.h"
#include "base/machine.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/conduct.h"
#include "job/job_text.h"
#include "job/report_folder.h"
#include "job/run_check.h"
#include "job/toml_writing.h"

namespace rowdiff {
namespace {

// A comparison's buffers, compressors and drivers take about this much beside its budget. What --memory
// allows for that covers only one check.
constexpr std::uint64_t kMemoryBesideBudget = std::uint64_t{16} << 20;

// Says which check is speaking, and keeps its notices for the index.
class CheckObserver final : public Observer {
 public:
  CheckObserver(Observer& outer, const Options& options, CheckResult& result, bool alone)
      : outer_(outer), options_(options), result_(result), alone_(alone) {}

  void notice(std::string_view text) override {
    if (!options_.quiet) {
      outer_.notice(named(text));
    }
    const std::scoped_lock lock(mutex_);
    result_.notices.emplace_back(text);
  }
  void detail(std::string_view text) override {
    options_.verbose && !options_.quiet ? outer_.notice(named(text)) : outer_.detail(named(text));
  }
  void progress(const Progress& progress) override {
    if (alone_) {
      outer_.progress(progress);
    }
  }

 private:
  std::string named(std::string_view text) const { return fmt::format("{}: {}", result_.name, text); }

  Observer& outer_;
  const Options& options_;
  CheckResult& result_;
  bool alone_;
  std::mutex mutex_;
};

// One comparison.
struct Task {
  const Check* check = nullptr;
  const TablePair* table = nullptr;
  CheckResult result;
};

class Runner {
 public:
  Runner(const Job& job, const Options& run, Observer& observer, JobListener& listener, std::stop_token stop)
      : job_(job),
        run_(run),
        observer_(observer),
        listener_(listener),
        stop_(std::move(stop)),
        variables_(run.job.set),
        pool_(observer) {
    for (const Check& check : job.checks) {
      names_.insert(check.name);
    }
  }

  // Leaves the results in the order of the job.
  void run(const std::vector<const Check*>& selected, ReportFolder* folder, JobResult& result) {
    folder_ = folder;
    std::vector<Task> tasks;
    for (const Check* check : selected) {
      if (!is_for_all_tables(*check)) {
        tasks.push_back(task_for(*check, check->name, nullptr));
      }
    }
    run_tasks(tasks, nullptr);
    auto next = tasks.begin();
    for (const Check* check : selected) {
      if (is_for_all_tables(*check)) {
        run_all_tables(*check, result.checks);
      } else {
        result.checks.push_back(std::move((next++)->result));
      }
    }
    const std::set<const Check*> chosen(selected.begin(), selected.end());
    for (const Check& check : job_.checks) {
      if (!chosen.contains(&check)) {
        checks_passed_over_.insert(check.name);
      }
    }
    list_kept(result);
  }

 private:
  Task task_for(const Check& check, const std::string& name, const TablePair* table) {
    return {.check = &check,
            .table = table,
            .result = {.name = name,
                       .check = check.name,
                       .doc = check.doc,
                       .stem = folder_ == nullptr ? "" : folder_->stem_for(name)}};
  }

  std::uint64_t memory() const {
    return std::max(kLeastMemory, run_.resources.memory.value_or(job_.memory.value_or(default_memory())));
  }

  // The check's options, with its share of what the run has.
  Options options_for(const Check& check, unsigned at_once) const {
    Options options = check.options;
    ResourceOptions& own = options.resources;
    const ResourceOptions& all = run_.resources;
    own.memory =
        std::min(own.memory.value_or(memory()), (memory() - ((at_once - 1) * kMemoryBesideBudget)) / at_once);
    if (all.threads || at_once > 1) {
      const unsigned share = (all.threads.value_or(usable_cores()) + at_once - 1) / at_once;
      own.threads = std::min(own.threads.value_or(share), share);
    }
    own.temp_dir = own.temp_dir.empty() ? all.temp_dir : own.temp_dir;
    own.timeout = own.timeout.empty() ? all.timeout : own.timeout;
    return options;
  }

  // With `shared` connections they run one after another.
  void run_tasks(std::vector<Task>& tasks, CheckConnections* shared) {
    std::vector<std::string> names;
    std::ranges::transform(tasks, std::back_inserter(names),
                           [](const Task& task) { return task.result.name; });
    listener_.coming(names);
    const std::uint64_t wanted = shared != nullptr ? 1 : std::min<std::uint64_t>(run_.job.jobs, tasks.size());
    const std::uint64_t fitting = 1 + ((memory() - kLeastMemory) / (kLeastMemory + kMemoryBesideBudget));
    const auto at_once = static_cast<unsigned>(std::min(wanted, fitting));
    if (at_once < wanted) {
      observer_.notice(fmt::format("--memory is enough for only {} at once", counted(at_once, "check")));
    }
    std::atomic<std::size_t> next = 0;
    std::size_t done = 0;
    std::mutex mutex;
    const LinkedStop stop(stop_);
    run_parallel(std::max(at_once, 1U), stop.source(), [&](unsigned /*worker*/) {
      for (std::size_t i = next++; i < tasks.size(); i = next++) {
        run_task(tasks[i], at_once, shared, stop.source().get_token());
        const std::scoped_lock lock(mutex);
        listener_.finished(tasks[i].result);
        observer_.progress({.stage = "checking",
                            .fraction = static_cast<double>(++done) / static_cast<double>(tasks.size())});
      }
    });
  }

  void run_task(Task& task, unsigned at_once, CheckConnections* shared, const std::stop_token& stop) {
    throw_if_cancelled(stop);
    const Stopwatch stopwatch;
    CheckResult& result = task.result;
    const Options options = options_for(*task.check, at_once);
    CheckObserver observer(observer_, options, result, at_once == 1);
    CheckConnections own(pool_, *task.check, options, variables_);
    try {
      Options complete = options;
      complete.quiet = false;  // or it might stop before the counts are complete
      if (folder_ != nullptr) {
        folder_->add_outputs(result.stem, complete.output);
      }
      run_check(*task.check, std::move(complete), task.table, shared != nullptr ? *shared : own, result,
                observer, stop);
    } catch (const Error& error) {
      result.error = error;
    } catch (...) {
      tell_of(own.close(false));
      throw;
    }
    if (const std::optional<Error> failure = own.close(!result.error); failure && result.error) {
      observer.notice(failure->what());
    } else if (failure) {
      result.error = failure;
    }
    result.seconds = stopwatch.seconds();
    release_free_memory();
    if (folder_ != nullptr) {
      folder_->settle(result, options, observer, stop);
    }
  }

  void tell_of(const std::optional<Error>& failure) {
    if (failure) {
      observer_.notice(failure->what());
    }
  }

  // A failure that is no table's own counts as the check's. On the command line it ends the run.
  void run_all_tables(const Check& check, std::vector<CheckResult>& results) {
    const Options options = options_for(check, 1);
    CheckConnections connections(pool_, check, options, variables_);
    std::optional<Error> failure;
    try {
      std::vector<TablePair> tables;
      conduct(options, stop_, [&](const Resources& resources) {
        tables = pair_tables(options, connections.open(resources.stop), observer_);
        return Summary();
      });
      if (!options.job.write_job.empty()) {
        draft_job(run_, tables)->commit();
      }
      // A snapshot and a setup belong to their connection.
      const bool shared = options.job.one_snapshot || !check.scripts[0].empty() || !check.scripts[1].empty();
      if (!shared) {
        connections.close(true);
      }
      std::vector<Task> tasks = tasks_for(check, tables);
      run_tasks(tasks, shared ? &connections : nullptr);
      std::ranges::transform(tasks, std::back_inserter(results),
                             [](Task& task) { return std::move(task.result); });
    } catch (const ClosedPipe&) {
      tell_of(connections.close(false));
      throw;
    } catch (const Error& error) {
      failure = error;
    } catch (...) {
      tell_of(connections.close(false));
      throw;
    }
    if (const std::optional<Error> in_teardown = connections.close(false); failure) {
      tell_of(in_teardown);
    } else {
      failure = in_teardown;
    }
    if (failure && check.name.empty()) {
      throw Error(*failure);
    }
    if (failure) {
      CheckResult& result = results.emplace_back(task_for(check, check.name, nullptr).result);
      result.error = failure;
      checks_passed_over_.insert(check.name);
      if (folder_ != nullptr) {
        folder_->settle(result, options, observer_, stop_);
      }
      listener_.finished(result);
    }
  }

  std::vector<Task> tasks_for(const Check& check, const std::vector<TablePair>& tables) {
    const auto passed = [&](const std::string& name) {
      const auto record = folder_->earlier().find(name);
      return record == folder_->earlier().end() ? std::nullopt : std::optional(record->second.passed);
    };
    const bool failed_only = run_.job.failed && passed(check.name) != false;
    std::vector<Task> tasks;
    for (const TablePair& table : tables) {
      const std::string name =
          check.name.empty() ? table.name : unique_name(check.name + '.' + table.name, names_);
      if (table.chosen && !(failed_only && passed(name) == true)) {
        tasks.push_back(task_for(check, name, &table));
      } else {
        tables_passed_over_.insert(name);
      }
    }
    return tasks;
  }

  // What has left the job, or both of its databases, is not kept.
  void list_kept(JobResult& result) const {
    if (folder_ == nullptr) {
      return;
    }
    std::set<std::string> ran;
    for (const CheckResult& check : result.checks) {
      ran.insert(check.name);
    }
    for (const auto& [name, record] : folder_->earlier()) {
      if (!ran.contains(name) &&
          (checks_passed_over_.contains(record.check) || tables_passed_over_.contains(name))) {
        result.kept.push_back(record);
      }
    }
  }

  const Job& job_;
  const Options& run_;
  Observer& observer_;
  JobListener& listener_;
  std::stop_token stop_;
  Variables variables_;
  ConnectionPool pool_;
  ReportFolder* folder_ = nullptr;
  std::set<std::string> names_;
  std::set<std::string> checks_passed_over_;
  std::set<std::string> tables_passed_over_;
};

}  // namespace

void run_checks(const Job& job, const std::vector<const Check*>& selected, const Options& run,
                ReportFolder* folder, JobResult& result, Observer& observer, JobListener& listener,
                const std::stop_token& stop) {
  Runner(job, run, observer, listener, stop).run(selected, folder, result);
}

}  // namespace rowdiff
