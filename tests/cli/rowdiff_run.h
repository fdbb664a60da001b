#pragma once

#include <doctest/doctest.h>

#include "support/process.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {

// A scratch folder in which rowdiff is run.
class Workshop : public ScratchFolder {
 public:
  Outcome expect(int status, std::vector<std::string> arguments, std::string input = {}) const {
    arguments.insert(arguments.begin(), build_path("rowdiff"));
    return checked(status, {.arguments = std::move(arguments), .input = std::move(input), .folder = path()});
  }

  // A bash script, in which $rowdiff is the program.
  Outcome expect_script(int status, const std::string& script) const {
    return checked(status, {.arguments = {"bash", "-c", script},
                            .environment = {{"rowdiff", build_path("rowdiff")}},
                            .folder = path()});
  }

 private:
  static Outcome checked(int status, const Command& command) {
    Outcome outcome = run(command);
    CHECK_MESSAGE(outcome.status == status, command.arguments.back(), ": ", outcome.err);
    return outcome;
  }
};

inline bool says(const Outcome& outcome, std::string_view text) {
  return outcome.err.find(text) != std::string::npos;
}

}  // namespace rowdiff::test
