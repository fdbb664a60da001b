#include "row/remedy.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/shell.h"

namespace rowdiff {
namespace {

// A comma would end the name in a list, so the wildcard takes its place.
std::string listable(std::string_view column) {
  std::string pattern(column);
  std::ranges::replace(pattern, ',', '*');
  return pattern;
}

}  // namespace

std::vector<std::string> Remedy::options(std::string_view column) const {
  std::vector<std::string> all;
  const auto for_column = [&](std::string_view name, std::string_view setting) {
    all.push_back(option_with(name, fmt::format("{}={}", column, setting)));
  };
  const auto sided = [&](std::string_view name) {
    return side ? fmt::format("{}-{}", name, side == Side::a ? 'a' : 'b') : std::string(name);
  };
  if (leniency.trim) {
    all.push_back(option_with("--trim", listable(column)));
  }
  if (leniency.ignore_case) {
    all.push_back(option_with("--ignore-case", listable(column)));
  }
  if (leniency.empty_is_null) {
    all.emplace_back("--empty-is-null");
  }
  if (leniency.by_value) {
    all.emplace_back("--by-value");
  }
  if (leniency.type) {
    for_column("--type", std::ranges::find(kTypeNames, *leniency.type, &TypeName::target)->name);
  }
  switch (option) {
    case Option::none: break;
    case Option::decimal_comma: all.push_back(sided("--decimal-comma")); break;
    case Option::date_format: all.push_back(option_with(sided("--date-format"), value)); break;
    case Option::time_zone: for_column(sided("--time-zone"), value); break;
    case Option::encoding: all.push_back(option_with(sided("--encoding"), value)); break;
    case Option::tolerance:
    case Option::percent_tolerance: for_column("--tolerance", value); break;
    case Option::time_tolerance: for_column("--time-tolerance", value); break;
  }
  return all;
}

Terms with(Terms terms, const Leniency& leniency) {
  Leniency& now = terms.leniency;
  now = {.type = leniency.type ? leniency.type : now.type,
         .by_value = now.by_value || leniency.by_value,
         .trim = now.trim || leniency.trim,
         .ignore_case = now.ignore_case || leniency.ignore_case,
         .empty_is_null = now.empty_is_null || leniency.empty_is_null};
  return terms;
}

void add_options(std::string& all, const std::vector<std::string>& options) {
  for (const std::string& option : options) {
    if (fmt::format(" {} ", all).find(fmt::format(" {} ", option)) == std::string::npos) {
      all += all.empty() ? option : ' ' + option;
    }
  }
}

}  // namespace rowdiff
