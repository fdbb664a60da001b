#pragma once

#include <array>
#include <atomic>
#include <optional>

#include "compare/pass_role.h"
#include "row/side_rows.h"
#include "shard/part.h"
#include "shard/plan.h"

namespace rowdiff::shard {

// Picks one shard's rows out of both sides.
//
// SQL and a dump's index only divide the reading, so that each row is read by some shard. Whether a row
// belongs to this one is settled here, by its key. One that does not, and that no other shard will read, is
// an Error.
class ShardRows {
 public:
  // Narrows the sources. With `for_checksums`, a database's range becomes part of its filter.
  ShardRows(const Plan& plan, std::size_t shard, const Pairing& pairing, std::array<OpenSide, 2>& sides,
            bool for_checksums, const std::stop_token& stop);

  // This outlives it.
  RowSelection selection();
  // Once the side's last pass has ended.
  SideReading reading_of(Side side) const;

 private:
  struct Edge {
    explicit Edge(std::string boundary_form);

    bool follows(const Row& row) const {
      return row.key_prefix == prefix ? row.key() < form : row.key_prefix < prefix;
    }

    std::string form;
    std::uint64_t prefix = 0;  // as in a Row
  };

  struct OneSide {
    Access access = Access::scan;
    bool is_file = false;
    std::string name;
    std::optional<SideRows> cells;
    std::uint64_t blocks = 0;  // that are read of a dump
    std::atomic<std::uint64_t> digest = 0;
    std::atomic<std::uint64_t> rows = 0;
    std::atomic<std::uint64_t> kept = 0;
  };

  void narrow_dump(Source& source, const Pairing& pairing, Side side);
  void thin(OneSide& side, Batch& batch) const;

  std::size_t shard_;
  std::size_t hashed_into_;  // so many shards; zero for ranges
  Edge from_{""};
  std::optional<Edge> to_;
  std::array<OneSide, 2> sides_;
};

}  // namespace rowdiff::shard
