#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "compare/checksum/checksums.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// What checksums settled, and what they leave to the merge.
struct Narrowing {
  std::uint64_t equal = 0;
  std::uint64_t repeated_keys = 0;  // among those rows, on each side
  // By side: the other rows, as `SqlSource::narrow` takes them, and their number.
  std::array<std::vector<std::string>, 2> conditions;
  std::array<std::uint64_t, 2> rows_left{};
};

// Splits the groups that disagree for as long as that pays. Throws Error with the reason if all rows had
// better be read.
Narrowing drill_down(Checksums& checksums, Observer& observer);

}  // namespace rowdiff
