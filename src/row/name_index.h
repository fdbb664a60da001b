#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace rowdiff {

// Finds what users mean among many names, in a time that grows with their number only for a wildcard.
// For one thread. The names outlive it.
class NameIndex {
 public:
  explicit NameIndex(std::span<const std::string> names) : names_(names) {}

  bool has_exactly(std::string_view name) const { return exact().contains(name); }

  // The ascending positions of the exact name, else of those that match the wildcards in any letter case,
  // else of the one name that matches loosely.
  std::vector<std::size_t> find(std::string_view pattern) const;

  // The same for a name in which `*` stands for itself.
  std::vector<std::size_t> find_name(std::string_view name) const;

 private:
  using Positions = std::vector<std::size_t>;

  const std::unordered_map<std::string_view, Positions>& exact() const;
  Positions find_by_wildcards(std::string_view pattern) const;
  Positions find_loosely(std::string_view name) const;

  std::span<const std::string> names_;
  // Made when they are first needed.
  mutable std::unordered_map<std::string_view, Positions> exact_;
  mutable std::vector<std::string> caseless_;
  mutable std::unordered_map<std::string, Positions> loose_;
};

}  // namespace rowdiff
