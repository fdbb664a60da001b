#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/scratch_database.h"

// The files in testdata/cases. docs/development.md describes their fields.
namespace rowdiff::test {

using Words = std::vector<std::string>;

// One table, in each of the forms that the case gives.
struct CaseSide {
  std::optional<std::string> csv;
  std::string filter;  // a shell command that `csv` passes through
  std::map<Engine, std::string> sql;
  Words options;  // two-sided ones, each a single word: "--null=NA"
};

// Two tables with a known answer, which must come out in every mode.
struct ComparisonCase {
  std::string name;
  CaseSide a;
  CaseSide b;
  Words options;
  Words not_in;  // modes
  int status = 0;
  Words differences;
  std::uint64_t equal = 0;
  std::string summary;  // JSON: members that the summary must hold
  Words messages;
};

// A shell script with a known output.
struct CommandCase {
  std::string name;
  std::map<Engine, std::string> sql;
  std::string script;
  std::string output;
  Words messages;
  Words no_messages;
};

// Two tables, and what a script that repairs the second must be and do.
struct RepairCase {
  std::string name;
  CaseSide a;
  CaseSide b;
  Words options;
  std::string refusal;
  Words holds;
  std::string before;
  std::string query;
  std::string result;
};

// All throw on a field that they do not know.
std::vector<ComparisonCase> load_comparisons();
std::vector<CommandCase> load_commands();
std::vector<RepairCase> load_repairs();

}  // namespace rowdiff::test
