#include "job/report_folder.h"

#include <fmt/core.h>

#include <ctime>

#include "base/file.h"
#include "base/words.h"
#include "compare/pass_rule.h"
#include "job/index_page.h"
#include "job/toml_writing.h"

namespace rowdiff {
namespace {

namespace fs = std::filesystem;

constexpr std::array kJobFiles{"index.html", "junit.xml", "summary.json", kHistoryFile};
constexpr const char* kKeys = ".keys.zst";
constexpr std::array kCheckExtensions{".html", ".csv", kKeys};

std::vector<std::string> unpaired_in(const CheckResult& result) {
  std::vector<std::string> parts;
  if (result.only_in) {
    parts.emplace_back(result.only_in == Side::a ? "a" : "b");
  } else if (result.summary) {
    for (const auto& [side, prefix] : {std::pair{&result.summary->a, "a:"}, {&result.summary->b, "b:"}}) {
      for (const std::string& column : side->unpaired_columns) {
        parts.push_back(prefix + as_utf8(column));
      }
    }
  }
  return parts;
}

}  // namespace

ReportFolder::ReportFolder(const std::string& path, const std::vector<std::string>& inputs)
    : folder_(path), reserved_stems_{"index"} {
  for (const std::string& input : inputs) {
    std::error_code ignored;
    const fs::path file = fs::canonical(input, ignored);
    if (fs::equivalent(file, path, ignored) ||
        (fs::equivalent(file.parent_path(), path, ignored) && folder_.earlier().contains(file.filename()))) {
      throw Error(fmt::format("{}: is an input, and the reports would replace it", input),
                  "name another folder for them");
    }
  }
  for (const char* name : kJobFiles) {
    folder_.stage(name);
  }
  history_ = read_history(path);
  for (const CheckRecord& record : history_.checks) {
    earlier_.emplace(record.name, record);
    reserved_stems_.insert(ascii_lower(record.stem));
  }
}

std::string ReportFolder::stem_for(const std::string& name) {
  if (const auto record = earlier_.find(name); record != earlier_.end()) {
    return record->second.stem;
  }
  while (true) {
    std::string stem = namer_.stem_for(name);
    // NAME.cells.csv would be another format.
    if (!reserved_stems_.contains(ascii_lower(stem)) && !ascii_lower(stem).ends_with(".cells")) {
      return stem;
    }
  }
}

void ReportFolder::add_outputs(const std::string& stem, OutputOptions& output) const {
  output.files.push_back(folder_.stage(stem + ".html"));
  output.files.push_back(folder_.stage(stem + ".csv"));
  output.keys = folder_.stage(stem + kKeys);
}

void ReportFolder::settle(CheckResult& result, const Options& options, Observer& observer,
                          const std::stop_token& stop) {
  const auto earlier = earlier_.find(result.name);
  const CheckRecord before = earlier == earlier_.end() ? CheckRecord{.passed = true} : earlier->second;
  CheckRecord record{.name = result.name,
                     .check = result.check,
                     .stem = result.stem,
                     .time = std::time(nullptr),
                     .result = std::string(result.result()),
                     .passed = result.passed(),
                     .unpaired = unpaired_in(result),
                     .key = before.key,
                     .differences = before.differences};
  if (result.summary) {
    follow_keys(result, *result.summary, record, options, observer, stop);
  } else {
    try {
      write(result.stem + ".html", page_without_rows(result).markup);
      fs::remove(folder_.stage(result.stem + ".csv"));
      fs::remove(folder_.stage(result.stem + kKeys));
    } catch (const Error& error) {
      result.error = result.error.value_or(error);
      result.stem.clear();
    }
  }
  result.earlier_result = before.result;
  result.changed = record.passed != before.passed || record.unpaired != before.unpaired ||
                   (!before.result.empty() && record.result != before.result) ||
                   (result.trend && result.trend->fresh + result.trend->resolved > 0);
  const std::scoped_lock lock(mutex_);
  settled_.emplace(record.name, std::move(record));
}

void ReportFolder::follow_keys(CheckResult& result, const Summary& summary, CheckRecord& record,
                               const Options& options, Observer& observer,
                               const std::stop_token& stop) const {
  const std::string current = folder_.stage(result.stem + kKeys);
  const std::uint64_t count = PassRule(options).counted(summary);
  std::vector<std::string> key;
  std::ranges::transform(summary.key, std::back_inserter(key), as_utf8);
  Trend& trend = result.trend.emplace(Trend{.fresh = count});
  if (count == 0) {
    trend.resolved = record.differences;
    fs::remove(current);
  } else if (record.differences > 0 && key != record.key) {
    observer.notice("the key is not that of the previous run, so every difference counts as new");
  } else if (record.differences > 0) {
    try {
      trend = trend_between(folder_.path() / (result.stem + kKeys), current, options.resources, stop);
    } catch (const Error& error) {
      observer.notice(fmt::format("every difference counts as new, since the previous run cannot be read: {}",
                                  error.what()));
    }
  }
  record.key = std::move(key);
  record.differences = count;
}

void ReportFolder::publish(const JobResult& job, bool mail_owed) {
  // Files that no record speaks of, such as dumps, are not a job's to remove.
  std::set<std::string> keep = folder_.earlier();
  for (const auto& [name, record] : earlier_) {
    for (const char* extension : kCheckExtensions) {
      keep.erase(record.stem + extension);
    }
  }
  history_ = {.mail_owed = mail_owed};
  for (const CheckResult& result : job.checks) {
    const CheckRecord& record = history_.checks.emplace_back(settled_.at(result.name));
    for (const char* extension : kCheckExtensions) {
      keep.erase(record.stem + extension);
    }
    if (record.differences > 0) {
      keep.insert(record.stem + kKeys);
    }
  }
  for (const CheckRecord& record : job.kept) {
    history_.checks.push_back(record);
    for (const char* extension : kCheckExtensions) {
      keep.insert(record.stem + extension);
    }
  }
  write("index.html", index_page(job, true).markup);
  write("junit.xml", job_as_junit(job));
  write("summary.json", job_as_json(job));
  write(kHistoryFile, history_text(history_));
  folder_.commit(keep);
}

void ReportFolder::note_mail_sent() {
  history_.mail_owed = false;
  write(kHistoryFile, history_text(history_));
  folder_.commit(std::set(folder_.earlier()));
}

void ReportFolder::write(const std::string& name, std::string_view text) const {
  AtomicFile file(folder_.stage(name));
  file.write(text);
  file.commit();
}

}  // namespace rowdiff
