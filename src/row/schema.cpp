#include "row/schema.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

template <class Test>
std::vector<std::size_t> positions(std::span<const std::string> names, Test test) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (test(names[i])) {
      found.push_back(i);
    }
  }
  return found;
}

}  // namespace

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
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &folded,
                   static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(folded, &std::free);
  return size < 0 ? ascii_lower(name) : std::string(folded, folded + size);
}

std::string loose_name(std::string_view name) {
  std::string loose = caseless(name);
  for (std::size_t at = 0; (at = loose.find("\u00a0", at)) != std::string::npos;) {
    loose.erase(at, 2);
  }
  std::erase_if(loose, [](char c) { return c == '_' || c == ' ' || (c >= '\t' && c <= '\r'); });
  return loose;
}

std::vector<std::size_t> find_names(std::span<const std::string> names, std::string_view pattern) {
  std::vector<std::size_t> found = positions(names, [&](const std::string& name) { return name == pattern; });
  if (!found.empty()) {
    return found;
  }
  if (pattern.find('*') != std::string_view::npos) {
    const std::string wanted = caseless(pattern);
    return positions(names, [&](const std::string& name) { return matches_pattern(wanted, caseless(name)); });
  }
  const std::string wanted = loose_name(pattern);
  found = positions(names, [&](const std::string& name) { return loose_name(name) == wanted; });
  // A name may be listed twice, once for each side; different spellings are in doubt.
  const auto same_as_first = [&](std::size_t i) { return names[i] == names[found.front()]; };
  return std::ranges::all_of(found, same_as_first) ? found : std::vector<std::size_t>{};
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
  const std::string likely = nearest(pattern, names);
  throw Error(fmt::format("{}: no column matches \"{}\"", option, pattern),
              likely.empty() ? fmt::format("the columns are {}", listed(names))
                             : fmt::format("did you mean \"{}\"?", likely));
}

}  // namespace rowdiff
