#include "row/name_index.h"

#include <algorithm>

#include "base/words.h"
#include "row/schema.h"

namespace rowdiff {

const std::unordered_map<std::string_view, NameIndex::Positions>& NameIndex::exact() const {
  if (exact_.empty()) {
    exact_.reserve(names_.size());
    for (std::size_t i = 0; i < names_.size(); ++i) {
      exact_[names_[i]].push_back(i);
    }
  }
  return exact_;
}

std::vector<std::size_t> NameIndex::find(std::string_view pattern) const {
  const bool has_wildcard = pattern.find('*') != std::string_view::npos;
  return has_wildcard && !has_exactly(pattern) ? find_by_wildcards(pattern) : find_name(pattern);
}

std::vector<std::size_t> NameIndex::find_name(std::string_view name) const {
  const auto found = exact().find(name);
  return found != exact().end() ? found->second : find_loosely(name);
}

NameIndex::Positions NameIndex::find_by_wildcards(std::string_view pattern) const {
  while (caseless_.size() < names_.size()) {
    caseless_.push_back(caseless(names_[caseless_.size()]));
  }
  const std::string wanted = caseless(pattern);
  Positions found;
  for (std::size_t i = 0; i < names_.size(); ++i) {
    if (matches_pattern(wanted, caseless_[i])) {
      found.push_back(i);
    }
  }
  return found;
}

NameIndex::Positions NameIndex::find_loosely(std::string_view name) const {
  if (loose_.empty()) {
    loose_.reserve(names_.size());
    for (std::size_t i = 0; i < names_.size(); ++i) {
      loose_[loose_name(names_[i])].push_back(i);
    }
  }
  const auto found = loose_.find(loose_name(name));
  if (found == loose_.end()) {
    return {};
  }
  // A name may be listed twice, once for each side; different spellings are in doubt.
  const Positions& positions = found->second;
  const auto same_as_first = [&](std::size_t i) { return names_[i] == names_[positions.front()]; };
  return std::ranges::all_of(positions, same_as_first) ? positions : Positions();
}

}  // namespace rowdiff
