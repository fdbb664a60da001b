#include <fmt/core.h>

#include "base/strings.h"
#include "completions.h"
#include "vocabulary.h"

namespace rowdiff::fish {
namespace {

constexpr std::string_view kStart = R"sh(# Completes rowdiff's command line in fish.

function __rowdiff_typed
    set -l words (commandline -opc)
    echo "$words[2..] "
end

function __rowdiff_just_after
    test (__rowdiff_typed) = "$argv "
end

function __rowdiff_within
    switch (__rowdiff_typed)
)sh";

std::string quoted(std::string_view text) {
  return "'" + replaced(replaced(text, "\\", "\\\\"), "'", "\\'") + "'";
}

std::string action_for(const OptionWord& option) {
  switch (option.value) {
    case Value::none: return "";
    case Value::file: return " -rF";
    case Value::folder: return " -xa '(__fish_complete_directories)'";
    case Value::choice: return fmt::format(" -xa '{}'", option.choices);
    default: return " -x";
  }
}

std::string branch_for(const Position& position) {
  return fmt::format("        case '{0}{1}*'\n            test \"$argv\" = '{0}'\n", position.words,
                     position.words.empty() ? "" : " ");
}

std::string rules_for(const Position& position) {
  const std::string within = fmt::format("complete -c rowdiff -n '__rowdiff_within {}'", position.words);
  std::string text = position.takes_files ? "\n" : fmt::format("\n{} -f\n", within);
  for (const CommandWord& word : position.further) {
    text += fmt::format("complete -c rowdiff -n '__rowdiff_just_after {}' -a {} -d {}\n", position.words,
                        word.name, quoted(word.summary));
  }
  for (const OptionWord& option : position.options) {
    text += fmt::format("{} -l {}{}{} -d {}\n", within, option.name,
                        option.letter != 0 ? fmt::format(" -s {}", option.letter) : "", action_for(option),
                        quoted(option.summary));
  }
  return text;
}

}  // namespace

std::string completion() {
  return fmt::format("{}{}    end\nend\n{}", kStart, for_all_positions(branch_for),
                     for_all_positions(rules_for));
}

}  // namespace rowdiff::fish
