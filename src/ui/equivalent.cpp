#include "ui/equivalent.h"

#include <filesystem>

#include "base/output_folder.h"
#include "base/shell.h"
#include "base/strings.h"
#include "db/database.h"
#include "job/job_options.h"

namespace rowdiff::ui {
namespace {

std::string absolute(const std::string& path) { return std::filesystem::absolute(path); }

std::string as_typed(const GivenOption& given) {
  const OptionSpec& spec = *comparison_option(given.name);
  const std::string option = "--" + given.name;
  if (spec.arity == Arity::flag) {
    return "--" + given.name;
  }
  if (takes_sql(spec) && given.value.starts_with('@')) {
    return option_with(option, '@' + absolute(given.value.substr(1)));
  }
  const std::string value = takes_path(spec) ? absolute(given.value) : given.value;
  return option_with(option, spec.arity == Arity::list ? replaced(value, ",", "\\,") : value);
}

}  // namespace

std::string equivalent_commands(std::span<const NamedOptions> checks) {
  FileNamer namer;
  std::vector<std::string> lines;
  for (const auto& [name, options] : checks) {
    std::vector<std::string> words{"rowdiff"};
    for (const SideOptions* side : {&options.a, &options.b}) {
      words.push_back(shell_word(with_path(without_secrets(side->source), absolute)));
    }
    for (const GivenOption& given : options.given) {
      words.push_back(as_typed(given));
    }
    words.push_back(
        option_with("--output", (checks.size() == 1 ? "report" : namer.stem_for(name)) + ".html"));
    lines.push_back(joined(words, " "));
  }
  return joined(lines, "\n");
}

}  // namespace rowdiff::ui
