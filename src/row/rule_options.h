#pragma once

#include "row/pairing.h"
#include "row/source.h"
#include "rowdiff/options.h"

namespace rowdiff {

struct SideRules {
  const SpellingOptions& spelling;
  const SourceTraits& traits;
};

// Gives each pair its rule, from its two columns and the user's options. Throws Error for an option that is
// misspelled, names no column or can apply to none.
void assign_rules(Pairing& pairing, const RuleOptions& options, const SideRules& a, const SideRules& b);

// Of [COL=]VALUE.
std::optional<std::string_view> column_in_setting(std::string_view setting);

// Throws the Errors of `assign_rules` that no column has a part in.
void check_rules(const RuleOptions& options, const SpellingOptions& spelling);

}  // namespace rowdiff
