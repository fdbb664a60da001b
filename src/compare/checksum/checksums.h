#pragma once

#include <array>
#include <functional>
#include <optional>

#include "compare/checksum/checksum_side.h"

namespace rowdiff {

// The rows of both sides in a range of positions.
struct Group {
  Range range;
  std::array<std::uint64_t, 2> rows{};
  bool equal = false;               // the merge would find nothing else
  std::uint64_t repeated_keys = 0;  // on each side, if it is equal

  std::uint64_t most_rows() const { return std::max(rows[0], rows[1]); }
};

// By side.
std::array<std::uint64_t, 2> rows_in(std::span<const Group> groups);

// Asks two servers for the checksums of the same groups, both at once and with a salt of its own.
// Any call throws Error if checksums turn out not to work.
class Checksums {
 public:
  // `fetched` counts the rows that each side sends.
  Checksums(const Pairing& pairing, const std::array<SqlSource*, 2>& sources,
            std::array<std::uint64_t, 2>& fetched, std::stop_token stop);

  // Chooses the positions, and sums all rows in one scan. Groups without rows are left out, here and below.
  std::vector<Group> survey();
  // Cuts ascending groups into about `parts` each. `sparse` is as in Region.
  std::vector<Group> split(std::span<const Group> groups, std::size_t parts, bool sparse);

  // Whether a server finds a group without a scan. Known after the survey.
  bool indexed() const { return plan_.sides[0].indexed != nullptr; }
  // For each side, what holds for the rows of ascending groups, of which there is at least one.
  std::array<std::string, 2> conditions(std::span<const Group> groups, bool sparse) const;

 private:
  void on_both_sides(const std::function<void(std::size_t side, const std::stop_token&)>& work) const;
  void follow_plan();
  std::uint64_t estimated_rows(std::size_t side) const;
  std::vector<Range> indexed_ranges();
  std::vector<Group> measure(const Region& region, std::span<const Range> ranges);

  std::array<SqlSource*, 2> sources_;
  std::stop_token stop_;
  ChecksumPlan plan_;
  std::array<std::unique_ptr<ChecksumSide>, 2> sides_;
};

}  // namespace rowdiff
