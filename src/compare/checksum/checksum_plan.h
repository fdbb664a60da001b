#pragma once

#include <array>
#include <vector>

#include "db/checksum_sql.h"
#include "db/sql_source.h"
#include "row/pairing.h"

namespace rowdiff {

// What checksums are made of, and how rows are grouped.
//
// Each row has a position, an integer that follows from its key, and a group is a range of positions. So on
// each side the rows of one key are in one group. Where a group is the same on both sides, it therefore holds
// all rows of its keys, and leaving it out changes nothing in how the others pair.
struct ChecksumPlan {
  struct Columns {
    std::vector<db::SpelledColumn> row;
    std::vector<db::SpelledColumn> key;  // those of the key that have a form
    // The column that is the position, so that an index finds a group. If null, the position is a hash of
    // `key`.
    const db::SqlColumn* indexed = nullptr;
  };

  std::array<Columns, 2> sides;
  bool integer_key = false;       // all of `key` is plain integers
  bool unique_positions = false;  // on both sides
  // A group that agrees has the same repeated keys on both sides, so one side counts them, if any has to.
  std::optional<Side> counts_repeats;
  bool repeats_are_exact = false;  // or else a group that may have any is read
};

// Both sources, or nulls unless both are databases with hash functions.
std::array<SqlSource*, 2> able_to_hash(const std::array<Source*, 2>& sources);

// Throws Error with the reason if checksums cannot tell what the merge would. The plan points into the
// sources. `indexes_hold` is false for a side whose unique indexes do not cover all of its rows.
ChecksumPlan plan_checksums(const Pairing& pairing, const std::array<SqlSource*, 2>& sources,
                            std::array<bool, 2> indexes_hold = {true, true});

}  // namespace rowdiff
