#include "cli/arguments.h"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <optional>

#include "base/words.h"
#include "compare/option_table.h"
#include "compare/summary_file.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

struct Binding {
  const OptionSpec& spec;
  std::string_view suffix;
  const CLI::Option* parsed;
};

std::string help_hint(const Command& command) {
  return fmt::format("see `rowdiff {}{}--help`", command.name, command.name.empty() ? "" : " ");
}

std::vector<Binding> declare_options(const Command& command, CLI::App& app) {
  std::vector<Binding> bindings;
  const auto declare = [&](const OptionSpec& spec, std::string_view suffix) {
    std::string names = fmt::format("--{}{}", spec.name, suffix);
    if (spec.letter != 0 && suffix.empty()) {
      names += fmt::format(",-{}", spec.letter);
    }
    CLI::Option* const option = spec.arity == Arity::flag ? app.add_flag(names)->disable_flag_override()
                                                          : app.add_option(names)->allow_extra_args(false);
    bindings.push_back({.spec = spec, .suffix = suffix, .parsed = option->take_all()});
  };
  for (const OptionGroup& group : option_groups()) {
    for (const OptionSpec& spec : group.options) {
      if ((spec.commands & command.options) != 0) {
        declare(spec, "");
      }
      if ((spec.commands & command.options) != 0 && spec.set_side != nullptr && command.sources == 2) {
        declare(spec, "-a");
        declare(spec, "-b");
      }
    }
  }
  return bindings;
}

void apply(const Binding& binding, Options& options) {
  const std::vector<std::string>& values = binding.parsed->results();
  if (binding.spec.arity == Arity::one &&
      std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) {
    throw Error(fmt::format("--{}{} is given more than once", binding.spec.name, binding.suffix));
  }
  for (const std::string& value :
       std::span(values).first(binding.spec.arity == Arity::one && !values.empty() ? 1 : values.size())) {
    for (const std::string& item :
         binding.spec.arity == Arity::list ? split_list(binding.spec, value) : std::vector{value}) {
      set_option(options, binding.spec, binding.suffix, item);
    }
  }
}

// For an option of a comparison that the command does not take.
std::string where_else(const Command& command, const OptionSpec& spec) {
  if ((command.options & (kForShardPlan | kForShardRun | kForShardCombine)) == 0) {
    return "give it when you compare";
  }
  if ((spec.commands & kForShardCombine) != 0) {
    return "give it to `rowdiff shard combine`";
  }
  return (spec.commands & kForShardPlan) != 0 ? "give it to `rowdiff shard plan`"
                                              : "it needs a comparison without shards";
}

// Only the option's name is shown, since any other word may hold a password.
[[noreturn]] void throw_unknown_option(const Command& command, const std::string& word,
                                       std::span<const Binding> bindings) {
  const std::string name = word.substr(0, word.starts_with("--") ? word.find('=') : 2);
  std::vector<std::string> known;
  for (const Binding& binding : bindings) {
    known.push_back(fmt::format("--{}{}", binding.spec.name, binding.suffix));
  }
  for (const OptionGroup& group : option_groups()) {
    for (const OptionSpec& spec : group.options) {
      const bool named = name == fmt::format("--{}", spec.name) || name == std::string{'-', spec.letter};
      if (named && (spec.commands & kForCompare) != 0) {
        throw Error(fmt::format("{} is not an option of {}", name, command.name), where_else(command, spec));
      }
    }
  }
  const std::string likely = nearest(name, known);
  throw Error(fmt::format("{} is not an option of {}", name, command.name.empty() ? "rowdiff" : command.name),
              likely.empty() ? help_hint(command) : fmt::format("did you mean {}?", likely));
}

void take_operands(const Command& command, const std::vector<std::string>& words,
                   std::span<const Binding> bindings, Options& options) {
  if (command.run == nullptr) {
    throw Error(fmt::format("expected {} after {}", command.operands, command.name), help_hint(command));
  }
  const auto options_end = std::ranges::find(words, "--");
  std::vector<std::string> operands;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (word < options_end && word->size() > 1 && word->starts_with('-')) {
      throw_unknown_option(command, *word, bindings);
    }
    if (word != options_end) {
      operands.push_back(*word);
    }
  }
  if (command.operands.empty()) {
    if (!operands.empty()) {
      throw Error(fmt::format("{} takes no source", command.name), "choose the sources on its page");
    }
    return;
  }
  if (command.sources == 0) {
    const bool job = command.options == kForRun;
    if (operands.empty()) {
      throw Error(job ? "expected a job file" : "expected a plan", help_hint(command));
    }
    if (job) {
      options.job.file = operands.front();
      options.job.selection.assign(operands.begin() + 1, operands.end());
    } else {
      options.shard.operands = operands;
    }
    return;
  }
  if (operands.size() != command.sources) {
    throw Error(fmt::format("expected {}, and got {}", counted(command.sources, "source"), operands.size()),
                help_hint(command));
  }
  options.a.source = operands.front();
  options.b.source = command.sources == 2 ? operands.back() : "";
}

// With the sources in doubt, the file that --summary names may be meant as one of them. So it is told of the
// mistake only if that destroys nothing but an earlier summary.
void take_harmless_summary(std::span<const Binding> bindings, Options& options) {
  const auto binding =
      std::ranges::find(bindings, "summary", [](const Binding& one) { return one.spec.name; });
  if (binding != bindings.end() && !binding->parsed->results().empty() &&
      holds_at_most_a_summary(binding->parsed->results().front())) {
    options.output.summary = binding->parsed->results().front();
  }
}

}  // namespace

Request parse_arguments(const Command& command, std::span<const std::string> words, Options& options) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  const CLI::Option* const help = app.add_flag("-h,--help");
  const CLI::Option* const version = app.add_flag("--version");
  const std::vector<Binding> bindings = declare_options(command, app);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    take_harmless_summary(bindings, options);
    throw Error(error.what(), help_hint(command));
  }
  if (!help->empty() || !version->empty()) {
    return help->empty() ? Request::version : Request::help;
  }

  try {
    take_operands(command, app.remaining(), bindings, options);
  } catch (const Error&) {
    take_harmless_summary(bindings, options);
    throw;
  }
  std::optional<Error> first_mistake;
  for (const Binding& binding : bindings) {
    try {
      apply(binding, options);
    } catch (const Error& mistake) {
      first_mistake = first_mistake.value_or(mistake);
    }
  }
  if (first_mistake) {
    throw Error(*first_mistake);
  }
  return Request::run;
}

}  // namespace rowdiff
