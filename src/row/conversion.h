#pragma once

#include <optional>

#include "base/buffer.h"
#include "row/cell_rule.h"

namespace rowdiff {

// The cell that the other side, a database, would have to hold to be equal to the padded `cell` of side
// `from`: in that side's kind, zone and spelling, and in SQLite with the storage class that its column would
// give it. Nothing if no value of that kind is equal. The result is padded, and may point into `cell` or
// `store`.
// With `decimals`, an exact number or a time is first rounded to that many, which a tolerance may forgive.
std::optional<Cell> counterpart(const CellRule& rule, Side from, const Cell& cell, Buffer& store,
                                std::optional<std::int64_t> decimals = std::nullopt);

}  // namespace rowdiff
