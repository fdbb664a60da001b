#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "row/cell.h"
#include "row/schema.h"

namespace rowdiff::db {

// What a column's declaration lets it store unchanged, within its kind. The default is everything.
struct Capacity {
  static constexpr std::size_t kUnbounded = std::numeric_limits<std::size_t>::max();

  // Of an integer, or of an instant in seconds.
  struct Range {
    std::int64_t least = 0;
    std::uint64_t greatest = 0;
    bool zero_too = false;  // the year 0, or the zero date
  };

  std::optional<Range> range;
  std::optional<std::int64_t> whole_digits;  // before the point
  std::optional<std::int64_t> decimals;      // of a number, or of a time's seconds
  bool is_unsigned = false;
  std::size_t max_characters = kUnbounded;
  std::size_t min_bytes = 0;
  std::size_t max_bytes = kUnbounded;
  std::optional<std::vector<std::string>> members;  // of an enum or a set
  bool is_set = false;
  bool parsed_json = false;          // it keeps one member of each name
  std::optional<Tag> storage_class;  // the only one that a SQLite column takes

  // From the sizes in "numeric(12,2)".
  void limit_digits(std::string_view sized_type);

  // Why `cell`, which is of `kind` and not NULL, would be altered or rejected; empty if it fits.
  std::string_view misfit(Kind kind, const Cell& cell) const;
};

// The numbers in the first parentheses of a type.
std::vector<std::int64_t> sizes_in(std::string_view sized_type);

}  // namespace rowdiff::db
