#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rowdiff/options.h"

// The one table of options. The command line, its help, the manual and the completions are made from it.
namespace rowdiff {

// The commands that take an option.
constexpr unsigned kForCompare = 1;
constexpr unsigned kForDump = 2;
constexpr unsigned kForInspect = 4;
constexpr unsigned kForCat = 8;
constexpr unsigned kForRun = 16;
constexpr unsigned kForShardPlan = 32;
constexpr unsigned kForShardRun = 64;
constexpr unsigned kForShardCombine = 128;

enum class Arity : std::uint8_t {
  flag,
  one,
  repeated,
  list,  // repeated, and on the command line also separated by commas
};

struct OptionSpec {
  std::string_view name;
  char letter = 0;
  Arity arity = Arity::one;
  std::string_view value_name;
  std::string_view choices;  // with spaces between them, if the value is one of a few words
  unsigned commands = kForCompare | kForShardPlan;
  std::string_view help;
  // One of these takes one value, "" for a flag. It throws Error, without the option's name, for a bad one.
  void (*set)(Options&, const std::string&) = nullptr;
  void (*set_side)(SideOptions&, const std::string&) = nullptr;  // the option also has -a and -b forms
};

struct OptionGroup {
  std::string_view title;
  std::span<const OptionSpec> options;
};

std::span<const OptionGroup> option_groups();

// `suffix` is "", or "-a" or "-b" for a two-sided option. Throws Error, naming the option, for a bad value.
void set_option(Options& options, const OptionSpec& spec, std::string_view suffix, const std::string& value);

// Splits at commas and trims. A comma within an item is written `\,`.
std::vector<std::string> split_list(const OptionSpec& spec, std::string_view text);

}  // namespace rowdiff
