#include <fmt/core.h>

#include <algorithm>

#include "base/shell.h"
#include "completions.h"
#include "vocabulary.h"

namespace rowdiff::zsh {
namespace {

constexpr std::string_view kStart = R"sh(#compdef rowdiff

local typed="${words[2,CURRENT-1]} " skipped=0 found=1
local -a further specs
case $typed in
)sh";

constexpr std::string_view kEnd = R"sh(esac

[[ $PREFIX != -* ]] && (($#further)) && _describe command further && found=0
words[2,skipped+1]=()
((CURRENT -= skipped))
(($#specs)) && _arguments -s -S : $specs && found=0
return found
)sh";

// For a part of one of `_arguments`' specifications.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (std::string_view("[]:\\").find(letter) != std::string_view::npos) {
      result += '\\';
    }
    result += letter;
  }
  return result;
}

std::string action_for(const OptionWord& option) {
  switch (option.value) {
    case Value::file: return "_files";
    case Value::folder: return "_files -/";
    case Value::choice: return fmt::format("({})", option.choices);
    default: return " ";
  }
}

// `joint` says how a value may be attached to `name`.
std::string spec_for(const OptionWord& option, std::string_view name, std::string_view joint) {
  const bool is_flag = option.value == Value::none;
  const std::string value = fmt::format(":{}:{}", escaped(option.value_name), action_for(option));
  return fmt::format("      {}\n", shell_word(fmt::format("{}{}{}[{}]{}", option.repeatable ? "*" : "", name,
                                                          is_flag ? "" : joint, escaped(option.summary),
                                                          is_flag ? "" : value)));
}

std::string branch_for(const Position& position) {
  const auto skipped = position.words.empty() ? 0 : std::ranges::count(position.words, ' ') + 1;
  std::string text = fmt::format("  {})\n    skipped={}\n", position.pattern(), skipped);
  for (const CommandWord& word : position.further) {
    text += fmt::format("    [[ $typed == '{} ' ]] && further+=({})\n", position.words,
                        shell_word(fmt::format("{}:{}", word.name, word.summary)));
  }
  text += "    specs=(\n";
  for (const OptionWord& option : position.options) {
    text += spec_for(option, "--" + option.name, "=");
    text += option.letter != 0 ? spec_for(option, fmt::format("-{}", option.letter), "+") : "";
  }
  text += position.takes_files ? "      '*:source:{compset -P sqlite:; _files}'\n" : "";
  return text + "    )\n    ;;\n";
}

}  // namespace

std::string completion() { return fmt::format("{}{}{}", kStart, for_all_positions(branch_for), kEnd); }

}  // namespace rowdiff::zsh
