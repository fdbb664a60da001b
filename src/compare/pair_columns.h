#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "row/pairing.h"
#include "rowdiff/options.h"

namespace rowdiff {

struct ColumnPlan {
  Pairing pairing;                                   // without its rules
  std::array<std::vector<std::string>, 2> unpaired;  // by side; each is a difference
  std::array<std::vector<std::string>, 2> ignored;
};

// For each name of A, its partner's place in B.
using Partners = std::vector<std::optional<std::size_t>>;

// Completes `partners`: by the exact name, then, unless `exact_only`, by the loose name where that leaves one
// candidate.
void pair_names(std::span<const std::string> a, std::span<const std::string> b, bool exact_only,
                Partners& partners);

// Pairs and chooses the columns, and settles the key. Throws Error if that leaves nothing to compare.
ColumnPlan pair_columns(const Schema& a, const Schema& b, const ColumnOptions& options,
                        bool exact_names_only);

}  // namespace rowdiff
