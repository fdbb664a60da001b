#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rowdiff/options.h"

namespace rowdiff {

constexpr int kExitEqual = 0;
constexpr int kExitDifferent = 1;
constexpr int kExitTrouble = 2;

struct Command {
  std::string_view name;      // empty for the comparison itself
  std::string_view operands;  // as the help shows them
  std::size_t sources = 1;    // operands, which become `Options::a` and `b`; none for a job
  unsigned options = 0;       // its bit in the table of options
  std::string_view purpose;
  std::string_view description;
  int (*run)(Options& options) = nullptr;

  std::string usage() const {
    return "rowdiff " + std::string(name) + (name.empty() || operands.empty() ? "" : " ") +
           std::string(operands);
  }
};

// The comparison comes first.
std::span<const Command> commands();

int run_compare(Options& options);
int run_all_tables(Options& options);
int run_job_file(Options& options);
int run_dump(Options& options);
int run_cat(Options& options);
int run_inspect(Options& options);
int run_ui(Options& options);

}  // namespace rowdiff
