#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "job/history.h"
#include "row/cell.h"
#include "rowdiff/error.h"
#include "rowdiff/summary.h"

namespace rowdiff {

struct CheckResult {
  std::string name;
  std::string check;  // the one in the job that it belongs to, which may stand for many tables
  std::string doc;
  // One of these three is set, but an error in the teardown comes on top of a summary.
  std::optional<Summary> summary;
  std::optional<Side> only_in;  // the one side that has the table
  std::optional<Error> error;
  std::vector<std::string> schema_differences;
  std::vector<std::string> notices;
  double seconds = 0;

  // Where there is a folder of reports.
  std::string stem;            // of its files; empty if it has none
  std::optional<Trend> trend;  // where rows were compared
  std::string earlier_result;  // empty in its first run
  bool changed = false;        // since the previous run

  // As in the JSON summary.
  std::string_view result() const;
  bool passed() const { return !error && summary && summary->passed; }
};

struct JobResult {
  std::string title;
  std::string noun = "check";  // or "table"
  std::int64_t started = 0;    // seconds since 1970, UTC
  double seconds = 0;
  std::vector<CheckResult> checks;
  std::vector<CheckRecord> kept;  // not run this time, but their reports are in the folder
  std::optional<Error> mail_error;

  std::size_t count(std::string_view result) const;
  std::string_view result() const;
  bool passed() const;
};

// A result's word for people: "Equal", "Different", "Error".
std::string_view verdict(std::string_view result);
// What follows the verdict.
std::string finding(const CheckResult& check);
std::string finding(const JobResult& job);
// The columns on one side only, and the types and keys that differ.
std::vector<std::string> remarks(const CheckResult& check);

// For the terminal and for mail, in whole lines.
std::string check_in_words(const CheckResult& check, std::size_t name_width, bool colour);
std::string job_in_words(const JobResult& job, bool colour);

std::string job_as_json(const JobResult& job);
std::string job_as_junit(const JobResult& job);

}  // namespace rowdiff
