#include "cases/repair.h"

#include <fmt/core.h>

#include <stdexcept>

#include "cases/answer.h"

namespace rowdiff::test {
namespace {

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

void use_copy(Trial& trial, const ScratchDatabase& copy, const std::string& sql) {
  copy.execute(sql);
  trial.b.source = copy.source();
  trial.b.database = &copy;
}

void expect_refusal(const Outcome& outcome, std::string_view reason) {
  expect(outcome.status == 2 && outcome.out.empty() && has(outcome.err, "no repair script: ") &&
             has(outcome.err, reason),
         fmt::format("no refusal with \"{}\", but status {}: {:.900}{}", reason, outcome.status, outcome.out,
                     outcome.err));
}

void expect_no_differences(const Trial& trial, const std::string& script) {
  const Outcome after = trial.compare({"--format=jsonl"});
  expect(after.status != 2 && after.out.empty(),
         fmt::format("still different: {:.600}{}after {:.2000}", after.out, after.err, script));
}

}  // namespace

void check_repair(Trial trial, const RepairCase& expected) {
  if (!expected.refusal.empty()) {
    const Words names_before = trial.folder->names();
    expect_refusal(trial.compare({"--format=sql", "--output=fix.sql", "--output=other.csv"}),
                   expected.refusal);
    expect(trial.folder->names() == names_before, "a refusal left a file");
    return;
  }
  const ScratchDatabase copy(trial.b.database->engine());
  use_copy(trial, copy, expected.b.sql.at(copy.engine()));
  const Outcome written = trial.compare({"--format=sql"});
  const std::string& script = written.out;
  expect(written.status == 1, fmt::format("the status is {}: {}", written.status, written.err));
  const Outcome otherwise =
      trial.compare({"--format=sql", "--odbc", "--memory=16M", "--threads=1", "--sort=local"});
  expect(otherwise.out == script, fmt::format("{}{} is not {}", otherwise.out, otherwise.err, script));
  std::size_t at = 0;
  for (const std::string& part : expected.holds) {
    at = script.find(part, at);
    expect(at != std::string::npos, fmt::format("\"{}\" is not, or not in turn, in {}", part, script));
  }
  copy.execute(expected.before + '\n' + script);
  if (expected.query.empty() || expected.before.empty()) {
    expect_no_differences(trial, script);
  }
  if (!expected.query.empty()) {
    const std::string result = copy.execute(expected.query);
    expect(result == expected.result, fmt::format("the query gives {}after {}", result, script));
  }
}

void check_refusal_or_repair(Trial trial, const std::string& b_sql) {
  const Outcome written = trial.compare({"--format=sql"});
  if (written.status == 2) {
    expect_refusal(written, "");
    return;
  }
  const ScratchDatabase copy(trial.b.database->engine());
  use_copy(trial, copy, b_sql);
  copy.execute(written.out);
  expect_no_differences(trial, written.out);
}

}  // namespace rowdiff::test
