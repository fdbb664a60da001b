#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "db/literal.h"

// Ranges of a key as SQL, in our order of values rather than a collation's.
namespace rowdiff::db {

// A column that the engine can compare in our order.
struct RangeColumn {
  std::string expression;
  std::string is_null;  // a condition
  ColumnLiteral literal;
  bool uses_index = false;  // an ordinary index on the column serves `expression`
};

// Nothing if the engine is not known to have our order for this type.
std::optional<RangeColumn> range_column(const Syntax& syntax, const SqlColumn& column);

// Values for the first columns of a key: literals, or nothing for NULL. It comes before all keys that start
// so.
using RangeEnd = std::vector<std::optional<std::string>>;

// Conditions for the keys from `from` up to but not including `to`, where an empty end is open. The first
// `shared` values of both are equal, and the next are not. The conditions ascend, each is one stretch of an
// index, and those of neighbouring ranges hold for every row just once.
std::vector<std::string> range_conditions(std::span<const RangeColumn> columns, const RangeEnd& from,
                                          const RangeEnd& to, std::size_t shared);

}  // namespace rowdiff::db
