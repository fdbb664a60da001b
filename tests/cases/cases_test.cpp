// Drives the real program through the cases in testdata/cases.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <list>
#include <thread>

#include "base/parallel.h"
#include "cases/answer.h"
#include "cases/case_files.h"
#include "cases/modes.h"
#include "cases/repair.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

// What came of one case.
struct Verdict {
  std::size_t runs = 0;
  Words faults;
};

// The forms of one side of a case. They are made once, and only read.
class Forms {
 public:
  Forms(const CaseSide& side, const ScratchFolder& folder, const std::string& file_name, Share& share) {
    if (side.csv) {
      sides_.push_back(
          {.source = folder.write(file_name, filtered(*side.csv, side.filter)), .options = side.options});
    }
    Words options = side.options;
    if (std::ranges::none_of(options, [](const std::string& option) {
          return option.starts_with("--table") || option.starts_with("--query");
        })) {
      options.emplace_back("--table=t");
    }
    for (const auto& [engine, sql] : share.of(side.sql)) {
      const ScratchDatabase& database = databases_.emplace_back(engine);
      database.execute(sql);
      sides_.push_back({.source = database.source(), .options = options, .database = &database});
    }
  }

  const std::vector<Side>& sides() const { return sides_; }

 private:
  static std::string filtered(const std::string& text, const std::string& filter) {
    if (filter.empty()) {
      return text;
    }
    const Outcome outcome = run({.arguments = {"bash", "-o", "pipefail", "-c", filter}, .input = text});
    if (outcome.status != 0) {
      throw std::runtime_error("the filter failed: " + outcome.err);
    }
    return outcome.out;
  }

  std::list<ScratchDatabase> databases_;
  std::vector<Side> sides_;
};

std::string_view form_of(const Side& side) {
  return side.database == nullptr ? "csv" : name_of(side.database->engine());
}

// A share of the modes that suit. The plain one is the first of all.
std::vector<Mode> modes_for(const Trial& plain, const ComparisonCase& expected) {
  std::vector<Mode> suitable;
  std::ranges::copy_if(modes(), std::back_inserter(suitable), [&](const Mode& mode) {
    return mode.applies(plain, expected) && std::ranges::count(expected.not_in, mode.name) == 0;
  });
  return Share(expected.name).of(suitable);
}

// A pair that fails the plain way would fail in every mode, so it is reported once.
void run_modes(const Trial& plain, const ComparisonCase& expected, Verdict& verdict) {
  std::optional<std::string> plain_output;
  for (const Mode& mode : modes_for(plain, expected)) {
    ++verdict.runs;
    try {
      Trial trial = plain;
      mode.arrange(trial);
      const std::string output = check_answer(trial, expected);
      if (mode.name == modes().front().name) {
        plain_output = output;
      } else if (plain_output && !trial.swapped && output != *plain_output) {
        throw std::runtime_error(fmt::format("the output is {:.300}, not {:.300}", output, *plain_output));
      }
    } catch (const std::exception& error) {
      verdict.faults.push_back(
          fmt::format("{} against {}, {}: {}", form_of(plain.a), form_of(plain.b), mode.name, error.what()));
      if (!plain_output) {
        return;
      }
    }
  }
}

template <typename Check>
void run_repair(const Trial& trial, Verdict& verdict, Check check) {
  ++verdict.runs;
  try {
    check();
  } catch (const std::exception& error) {
    verdict.faults.push_back(
        fmt::format("{} against {}, repair: {}", form_of(trial.a), form_of(trial.b), error.what()));
  }
}

void run_pair(const Trial& trial, const ComparisonCase& expected, Verdict& verdict) {
  run_modes(trial, expected, verdict);
  if (trial.b.database != nullptr && !expected.differences.empty() &&
      std::ranges::count(expected.not_in, "repair") == 0) {
    run_repair(trial, verdict,
               [&] { check_refusal_or_repair(trial, expected.b.sql.at(trial.b.database->engine())); });
  }
}

void run_pair(const Trial& trial, const RepairCase& expected, Verdict& verdict) {
  run_repair(trial, verdict, [&] { check_repair(trial, expected); });
}

template <typename Case>
void run_case(const Case& expected, Verdict& verdict) {
  const ScratchFolder folder;
  Share share(expected.name);
  const Forms forms_a(expected.a, folder, "a.csv", share);
  const Forms forms_b(expected.b, folder, "b.csv", share);
  for (const Side& a : forms_a.sides()) {
    for (const Side& b : forms_b.sides()) {
      run_pair({.folder = &folder, .a = a, .b = b, .options = expected.options}, expected, verdict);
    }
  }
}

void run_script(const CommandCase& expected, const ScratchDatabase* database, Verdict& verdict) {
  const ScratchFolder folder;
  const std::string prelude = source_path("testdata/cases/commands/prelude.sh");
  const Outcome outcome = run({.arguments = {"bash", "-c", "source \"$0\"\n" + expected.script, prelude},
                               .environment = {{"ROWDIFF", build_path("rowdiff")},
                                               {"DB", database == nullptr ? "" : database->source()}},
                               .folder = folder.path()});
  ++verdict.runs;
  const auto fault = [&](const std::string& text) {
    const std::string_view engine = database == nullptr ? "files" : name_of(database->engine());
    verdict.faults.push_back(fmt::format("{}: {}; standard error is:\n{}", engine, text, outcome.err));
  };
  if (outcome.out != expected.output) {
    fault(fmt::format("the output is:\n{}instead of:\n{}", outcome.out, expected.output));
  }
  for (const std::string& message : expected.messages) {
    if (outcome.err.find(message) == std::string::npos) {
      fault(fmt::format("\"{}\" is not said", message));
    }
  }
  for (const std::string& message : expected.no_messages) {
    if (outcome.err.find(message) != std::string::npos) {
      fault(fmt::format("\"{}\" is said", message));
    }
  }
}

void run_case(const CommandCase& expected, Verdict& verdict) {
  if (expected.sql.empty()) {
    run_script(expected, nullptr, verdict);
  }
  for (const auto& [engine, sql] : Share(expected.name).of(expected.sql)) {
    const ScratchDatabase database(engine);
    database.execute(sql);
    run_script(expected, &database, verdict);
  }
}

// ROWDIFF_CASE keeps the cases whose "file/name" contains it, and ROWDIFF_NOT_CASES drops those that it
// names, with spaces between them.
template <typename Case>
void run_cases(std::vector<Case> cases) {
  REQUIRE_FALSE(cases.empty());
  if (const char* wanted = std::getenv("ROWDIFF_CASE")) {
    std::erase_if(cases, [&](const Case& each) { return each.name.find(wanted) == std::string::npos; });
  }
  if (const char* unwanted = std::getenv("ROWDIFF_NOT_CASES")) {
    const std::string names = fmt::format(" {} ", unwanted);
    std::erase_if(cases,
                  [&](const Case& each) { return names.find(" " + each.name + " ") != std::string::npos; });
  }
  cases = Share({}, "ROWDIFF_CASES_ONE_IN").of(cases);

  std::vector<Verdict> verdicts(cases.size());
  std::atomic<std::size_t> next = 0;
  // The servers' limits on connections bound the threads.
  run_parallel(std::clamp(std::thread::hardware_concurrency(), 3U, 8U), {}, [&](unsigned /*worker*/) {
    for (std::size_t index = next++; index < cases.size(); index = next++) {
      try {
        run_case(cases[index], verdicts[index]);
      } catch (const std::exception& error) {
        verdicts[index].faults.emplace_back(error.what());
      }
    }
  });

  std::size_t runs = 0;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    for (const std::string& fault : verdicts[index].faults) {
      FAIL_CHECK(cases[index].name << ": " << fault);
    }
    CHECK_MESSAGE(verdicts[index].runs > 0, cases[index].name << " was not run");
    runs += verdicts[index].runs;
  }
  fmt::print("{} cases in {} runs\n", cases.size(), runs);
}

}  // namespace

TEST_CASE("comparisons") { run_cases(load_comparisons()); }

TEST_CASE("commands") { run_cases(load_commands()); }

TEST_CASE("repairs") { run_cases(load_repairs()); }

}  // namespace rowdiff::test
