#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "compare/option_table.h"

// What can be typed after `rowdiff`, as a shell's completion has to know it.
namespace rowdiff {

enum class Value : std::uint8_t { none, text, file, folder, choice };

struct OptionWord {
  std::string name;  // without dashes, with its -a or -b
  char letter = 0;
  Value value = Value::none;
  bool repeatable = false;
  std::string_view value_name;
  std::string_view choices;
  std::string summary;
};

struct CommandWord {
  std::string_view name;
  std::string_view summary;
};

// Where a command line stands once it starts with `words`.
struct Position {
  std::string_view words;            // "", "dump", or the first of a command's two
  std::vector<CommandWord> further;  // what may follow at once
  std::vector<OptionWord> options;
  bool takes_files = false;

  // Matches what has been typed, with a space after each word. It is quoted for bash and zsh.
  std::string pattern() const { return words.empty() ? "*" : "'" + std::string(words) + " '*"; }
};

// Joins a text for each position. Longer ones come first, so that the first to match is the right one.
std::string for_all_positions(std::string (*text_for)(const Position&));

}  // namespace rowdiff
