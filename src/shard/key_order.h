#pragma once

#include "row/pairing.h"
#include "sort/dump_source.h"

namespace rowdiff::shard {

// Whether one side's keys sort, under the rule, as they do by themselves: numbers and times by value, text by
// its bytes. That is the order of a dump, and the one that SQL can be asked for. It is false where in doubt.
bool keeps_own_order(const ColumnPair& column, Side side);

// How many of the key's first columns are also the first by which the dump is sorted.
std::size_t shared_depth(const DumpSource& dump, const Pairing& pairing, Side side);

// Whether a SQLite column keeps its own order for all values that are `in_own_class`.
bool keeps_order_within_classes(const CellRule& rule, Side side);

// Whether a value is read as what its database takes it for, and so sorts there as it does here. SQLite's
// text may be read as a number or as bytes, and MariaDB puts 2020-00-00 among the days of its year.
bool in_own_class(const CellRule& rule, Side side, const Cell& cell);

}  // namespace rowdiff::shard
