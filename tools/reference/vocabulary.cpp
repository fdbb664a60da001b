#include "vocabulary.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace rowdiff {
namespace {

Value value_of(const OptionSpec& spec) {
  if (spec.arity == Arity::flag) {
    return Value::none;
  }
  if (!spec.choices.empty()) {
    return Value::choice;
  }
  if (spec.value_name == "DIR") {
    return Value::folder;
  }
  return spec.value_name == "FILE" ? Value::file : Value::text;
}

std::string_view first_sentence(std::string_view text) {
  return text.substr(0, std::min(text.find(". "), text.size() - 1));
}

void add_forms(const OptionSpec& spec, const Command& command, std::vector<OptionWord>& options) {
  const OptionWord both{.name = std::string(spec.name),
                        .letter = spec.letter,
                        .value = value_of(spec),
                        .repeatable = spec.arity == Arity::repeated || spec.arity == Arity::list,
                        .value_name = spec.value_name,
                        .choices = spec.choices,
                        .summary = std::string(first_sentence(spec.help))};
  options.push_back(both);
  if (spec.set_side == nullptr || command.sources != 2) {
    return;
  }
  for (const auto& [suffix, side] : {std::pair("-a", 'A'), std::pair("-b", 'B')}) {
    OptionWord& one = options.emplace_back(both);
    one.name += suffix;
    one.letter = 0;
    one.summary = fmt::format("--{} for side {} alone", spec.name, side);
  }
}

std::vector<OptionWord> options_of(const Command& command) {
  std::vector<OptionWord> options;
  for (const OptionGroup& group : option_groups()) {
    for (const OptionSpec& spec : group.options) {
      if ((spec.commands & command.options) != 0) {
        add_forms(spec, command, options);
      }
    }
  }
  options.push_back({.name = "help", .letter = 'h', .summary = "Show the help"});
  options.push_back({.name = "version", .summary = "Show the version"});
  return options;
}

void offer(Position& position, const CommandWord& word) {
  if (std::ranges::count(position.further, word.name, &CommandWord::name) == 0) {
    position.further.push_back(word);
  }
}

}  // namespace

std::string for_all_positions(std::string (*text_for)(const Position&)) {
  std::map<std::string_view, Position, std::greater<>> by_words;
  for (const Command& command : commands()) {
    by_words[command.name].options = options_of(command);
    by_words[command.name].takes_files = command.run != nullptr && !command.operands.empty();
  }
  for (const Command& command : commands().subspan(1)) {
    const std::string_view first = command.name.substr(0, command.name.find(' '));
    offer(by_words[""], {.name = first, .summary = command.purpose});
    if (first != command.name) {
      offer(by_words[first], {.name = command.name.substr(first.size() + 1), .summary = command.purpose});
    }
  }
  std::string all;
  for (auto& [words, position] : by_words) {
    position.words = words;
    all += text_for(position);
  }
  return all;
}

}  // namespace rowdiff
