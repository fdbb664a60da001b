#pragma once

#include <algorithm>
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
  std::string_view name;      // one or two words; none for the comparison itself
  std::string_view operands;  // as the help shows them
  std::size_t sources = 1;    // operands, which become `Options::a` and `b`; none for a job or a plan
  unsigned options = 0;       // its bit in the table of options
  std::string_view purpose;
  std::string_view description;
  int (*run)(Options& options) = nullptr;  // null where the name only groups others

  std::size_t name_words() const { return name.empty() ? 0 : 1 + std::ranges::count(name, ' '); }
  // Whether its name is one word more than the other's.
  bool is_under(const Command& other) const {
    return name_words() == other.name_words() + 1 && name.starts_with(other.name);
  }
  std::string usage() const {
    return "rowdiff " + std::string(name) + (name.empty() || operands.empty() ? "" : " ") +
           std::string(operands);
  }
};

// The comparison comes first.
std::span<const Command> commands();

// The one with the longest name that the words start with.
const Command& command_in(std::span<const std::string> words);

int run_compare(Options& options);
int run_all_tables(Options& options);
int run_job_file(Options& options);
int run_dump(Options& options);
int run_cat(Options& options);
int run_inspect(Options& options);
int run_ui(Options& options);
int run_shard_plan(Options& options);
int run_one_shard(Options& options);
int run_shard_combine(Options& options);

}  // namespace rowdiff
