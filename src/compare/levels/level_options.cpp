#include "compare/levels/level_options.h"

#include <algorithm>
#include <optional>

#include "row/rule_options.h"
#include "row/schema.h"

namespace rowdiff {

Options options_for_level(Options options, std::span<const std::vector<std::string>> names,
                          std::size_t level) {
  const bool last = level + 1 == names.size();
  const auto has = [](std::span<const std::string> columns, std::string_view pattern) {
    return std::ranges::any_of(
        columns, [&](const std::string& name) { return !find_names({&name, 1}, pattern).empty(); });
  };
  // A name that no level has is left to the last, which reports it.
  const auto is_elsewhere = [&](std::string_view pattern) {
    return !has(names[level], pattern) &&
           (!last || std::ranges::any_of(names, [&](const auto& columns) { return has(columns, pattern); }));
  };

  RuleOptions& rules = options.rules;
  for (auto* patterns : {&rules.trim, &rules.ignore_case}) {
    std::erase_if(*patterns,
                  [&](const std::string& pattern) { return pattern != "all" && is_elsewhere(pattern); });
  }
  for (auto* settings :
       {&rules.type, &rules.tolerance, &rules.time_tolerance, &options.both.spelling.time_zone,
        &options.a.spelling.time_zone, &options.b.spelling.time_zone}) {
    std::erase_if(*settings, [&](const std::string& setting) {
      const auto column = column_in_setting(setting);
      return column && is_elsewhere(*column);
    });
  }
  if (!last) {
    for (auto* settings : {&rules.tolerance, &rules.time_tolerance}) {
      std::erase_if(*settings, [&](const std::string& setting) {
        const auto column = column_in_setting(setting);
        return !column || has(names.back(), *column);
      });
    }
    options.columns = {};
  }
  options.columns.map.clear();
  options.columns.by_position = true;
  // A level's rows come in batches, and only all of them show whether a group was split.
  options.resources.sort = SortMode::automatic;
  options.resources.sorted = false;
  options.quiet = false;
  return options;
}

}  // namespace rowdiff
