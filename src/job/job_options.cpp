#include "job/job_options.h"

#include "base/words.h"
#include "compare/pass_rule.h"
#include "db/database.h"
#include "report/report.h"
#include "row/duration.h"
#include "row/rule_options.h"

namespace rowdiff {

std::vector<const OptionSpec*> comparison_options() {
  std::vector<const OptionSpec*> specs;
  for (const OptionGroup& group : option_groups()) {
    for (const OptionSpec& spec : group.options) {
      if ((spec.commands & kForCompare) != 0) {
        specs.push_back(&spec);
      }
    }
  }
  return specs;
}

const OptionSpec* comparison_option(std::string_view name) {
  const bool one_sided = name.ends_with("-a") || name.ends_with("-b");
  for (const OptionSpec* spec : comparison_options()) {
    if (spec->name == name ||
        (one_sided && spec->set_side != nullptr && spec->name == name.substr(0, name.size() - 2))) {
      return spec;
    }
  }
  return nullptr;
}

bool is_for_command_line_only(std::string_view name) {
  return name == "format" || name == "jobs" || name == "write-job";
}

void check_values(const Options& options) {
  for (const auto& [name, value] : options.given) {
    if (comparison_option(name)->value_name == "DURATION") {
      parse_duration("--" + name, value);
    }
  }
  const PassRule pass_rule(options);
  for (const SideOptions* side : {&options.both, &options.a, &options.b}) {
    check_rules(options.rules, side->spelling);
  }
  check_outputs(options.output);
}

std::vector<std::string> inputs_of(const Options& options) {
  std::vector<std::string> inputs;
  for (const std::string& source : {options.a.source, options.b.source}) {
    const std::vector<std::string> files =
        names_database(source) ? database_files(source) : std::vector{source};
    inputs.insert(inputs.end(), files.begin(), files.end());
  }
  for (const auto& [name, value] : options.given) {
    const OptionSpec& spec = *comparison_option(name);
    if (spec.value_name == "FILE" && !names_output(name)) {
      inputs.push_back(value);
    } else if (takes_sql(spec) && value.starts_with('@')) {
      inputs.push_back(value.substr(1));
    }
  }
  return inputs;
}

std::string with_path(const std::string& source,
                      const std::function<std::string(const std::string&)>& change) {
  for (const std::string prefix : {"sqlite://", "sqlite:"}) {
    if (ascii_lower(source).starts_with(prefix) && source.size() > prefix.size()) {
      return "sqlite:" + change(source.substr(prefix.size()));
    }
  }
  return names_database(source) ? source : change(source);
}

}  // namespace rowdiff
