#pragma once

#include <span>
#include <string>
#include <vector>

#include "row/cell_rule.h"
#include "row/schema.h"

namespace rowdiff {

// A column of A and the column of B that it is compared with. Output uses A's name.
struct ColumnPair {
  Column a;
  Column b;
  std::size_t index_a = 0;  // in A's schema
  std::size_t index_b = 0;
  CellRule rule;

  const Column& column(Side side) const { return side == Side::a ? a : b; }
  std::size_t index(Side side) const { return side == Side::a ? index_a : index_b; }
};

// The columns that a comparison looks at: the key's in key order, then the others in A's order.
struct Pairing {
  std::vector<ColumnPair> columns;
  std::size_t key_size = 0;
  bool whole_row_key = false;  // there is no key, so every column is part of it

  std::span<const ColumnPair> key() const { return std::span(columns).first(key_size); }
  std::span<const ColumnPair> values() const { return std::span(columns).subspan(key_size); }
};

}  // namespace rowdiff
