#pragma once

#include <optional>

#include "base/buffer.h"
#include "row/cell_rule.h"

namespace rowdiff {

// The cell that the other side, a database, would have to hold to be equal to the padded `cell` of side
// `from`: in that side's kind, zone and spelling, and in SQLite with the storage class that its column would
// give it. Nothing if no value of that kind is equal. The result is padded, and may point into `cell` or
// `store`.
std::optional<Cell> counterpart(const CellRule& rule, Side from, const Cell& cell, Buffer& store);

}  // namespace rowdiff
