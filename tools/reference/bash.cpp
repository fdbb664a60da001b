#include <fmt/core.h>

#include <map>

#include "completions.h"
#include "vocabulary.h"

namespace rowdiff::bash {
namespace {

constexpr std::string_view kStart = R"sh(# Completes rowdiff's command line in bash.

_rowdiff_offer() {
  mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word")
}

_rowdiff() {
  local word=$2 before=$3 typed="${COMP_WORDS[*]:1:COMP_CWORD-1} " options='' further='' files=''
  # Bash splits --name=value into three words.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  case $typed in
)sh";

constexpr std::string_view kEnd = R"sh(  esac

  if [[ $word == -* ]]; then
    _rowdiff_offer "$options"
    return
  fi
  _rowdiff_offer "$further"
  if [[ $files && ${#COMPREPLY[@]} == 0 ]]; then
    compopt -o default
  elif [[ $files ]]; then
    compopt -o filenames
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -F _rowdiff rowdiff
)sh";

std::string action_for(const OptionWord& option) {
  switch (option.value) {
    case Value::file: return "compopt -o default; ";
    case Value::folder: return "compopt -o dirnames; ";
    case Value::choice: return fmt::format("_rowdiff_offer '{}'; ", option.choices);
    default: return "";
  }
}

std::string branch_for(const Position& position) {
  std::string names;
  std::map<std::string, std::string> patterns_by_action;
  for (const OptionWord& option : position.options) {
    names += fmt::format(" --{}", option.name);
    if (option.value != Value::none) {
      std::string& patterns = patterns_by_action[action_for(option)];
      patterns += fmt::format("{}--{}", patterns.empty() ? "" : "|", option.name);
      patterns += option.letter != 0 ? fmt::format("|-{}", option.letter) : "";
    }
  }
  std::string text = fmt::format("    {})\n      options='{}'\n", position.pattern(), names);
  text += position.takes_files ? "      files=yes\n" : "";
  for (const CommandWord& word : position.further) {
    text += fmt::format("      [[ $typed == '{} ' ]] && further+=' {}'\n", position.words, word.name);
  }
  text += "      case $before in\n";
  for (const auto& [action, patterns] : patterns_by_action) {
    text += fmt::format("        {}) {}return ;;\n", patterns, action);
  }
  return text + "      esac\n      ;;\n";
}

}  // namespace

std::string completion() { return fmt::format("{}{}{}", kStart, for_all_positions(branch_for), kEnd); }

}  // namespace rowdiff::bash
