#include "row/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "base/strings.h"
#include "base/words.h"
#include "row/miscoding.h"
#include "row/name_index.h"
#include "row/unicode.h"
#include "rowdiff/error.h"

namespace rowdiff {

std::string_view name_of(Kind kind) {
  static constexpr std::array kNames = {
      "untyped", "dynamic", "boolean", "integer",   "decimal", "float32", "float64", "text", "padded_text",
      "binary",  "date",    "time",    "timestamp", "instant", "uuid",    "json",    "other"};
  static_assert(kNames.size() == static_cast<std::size_t>(Kind::other) + 1);
  return kNames.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> Schema::names() const {
  std::vector<std::string> result;
  result.reserve(columns.size());
  for (const Column& column : columns) {
    result.push_back(column.name);
  }
  return result;
}

void make_names_unique(std::vector<Column>& columns) {
  std::unordered_set<std::string> taken;
  for (const Column& column : columns) {
    taken.insert(column.name);
  }
  std::unordered_map<std::string, std::size_t> uses;
  for (Column& column : columns) {
    std::size_t& use = uses[column.name];
    if (++use > 1) {
      while (!taken.insert(fmt::format("{}#{}", column.name, use)).second) {
        ++use;
      }
      column.name = fmt::format("{}#{}", column.name, use);
    }
  }
}

std::string caseless(std::string_view name) {
  return !std::ranges::all_of(name, is_ascii) && is_utf8(name) ? composed_and_folded(name)
                                                               : ascii_lower(name);
}

std::string loose_name(std::string_view name) {
  std::string loose = replaced(caseless(name), "\u00a0", "");
  std::erase_if(loose, [](char c) { return c == '_' || c == ' ' || (c >= '\t' && c <= '\r'); });
  return loose;
}

std::vector<std::size_t> find_names(std::span<const std::string> names, std::string_view pattern) {
  return NameIndex(names).find(pattern);
}

void throw_unknown_column(std::string_view option, std::string_view pattern,
                          std::span<const std::string> names) {
  const auto starts_so = [&](const std::string& name) {
    return name.starts_with(std::string(pattern) + ',');
  };
  if (std::ranges::any_of(names, starts_so)) {
    throw Error(fmt::format("{}: no column matches \"{}\"", option, pattern),
                "write a comma within a name as \\,");
  }
  if (const std::string hint = encoding_hint(names); !hint.empty()) {
    throw Error(fmt::format("{}: no column matches \"{}\"", option, pattern), hint);
  }
  const std::string likely = nearest(pattern, names);
  throw Error(fmt::format("{}: no column matches \"{}\"", option, pattern),
              likely.empty() ? fmt::format("the columns are {}", listed(names))
                             : fmt::format("did you mean \"{}\"?", likely));
}

}  // namespace rowdiff
