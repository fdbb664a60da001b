#pragma once

#include <array>
#include <optional>

#include "db/checksum_sql.h"
#include "row/cell_rule.h"

// How a pair of columns goes into a checksum. This is where the rules of equality meet SQL.
namespace rowdiff {

struct ChecksumForm {
  std::array<db::Spelling, 2> spellings{};  // by side
  bool sized = false;                       // as in SpelledColumn
};

// A form in which the same text on both sides means `Verdict::equal`, if there is one.
std::optional<ChecksumForm> value_form(const CellRule& rule);

struct KeyForm {
  ChecksumForm form;
  bool exact = false;  // different keys have different texts
};

// A form in which the cells of one side that are the same key have the same text, if there is one. The pair
// has a `value_form`.
std::optional<KeyForm> key_form(const CellRule& rule);

}  // namespace rowdiff
