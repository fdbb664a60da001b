#include "compare/checksum/drill_down.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"

namespace rowdiff {
namespace {

constexpr std::uint64_t kFewRows = 64;  // not worth another statement
constexpr double kRowsAimedAt = 16;
constexpr std::size_t kFewestParts = 4;
constexpr std::size_t kMostParts = 128;
// These bound the memory, and the size of a statement.
constexpr std::size_t kMostPartsAtOnce = 8192;
constexpr std::size_t kMostSuspects = 2048;
// With an index, so many groups are split before it is seen whether that pays.
constexpr std::size_t kGroupsAtOnce = 32;

std::uint64_t most_rows_in(std::span<const Group> groups) {
  std::uint64_t rows = 0;
  for (const Group& group : groups) {
    rows += group.most_rows();
  }
  return rows;
}

// Where the counts are far apart, most parts would disagree as well.
bool is_worth_splitting(const Group& group) {
  constexpr std::uint64_t kShare = 16;
  const std::uint64_t gap = group.most_rows() - std::min(group.rows[0], group.rows[1]);
  return group.range.width() > 0 && group.most_rows() > kFewRows && gap < group.most_rows() / kShare;
}

// The fewest parts that still lead to small groups in the fewest statements.
std::size_t parts_for(std::span<const Group> groups) {
  const double factor =
      static_cast<double>(most_rows_in(groups)) / static_cast<double>(groups.size()) / kRowsAimedAt;
  const auto most = std::clamp(kMostPartsAtOnce / groups.size(), kFewestParts, kMostParts);
  const double levels = std::ceil(std::log(factor) / std::log(most));
  return std::clamp(static_cast<std::size_t>(std::ceil(std::pow(factor, 1 / levels))), kFewestParts, most);
}

class Drill {
 public:
  Drill(Checksums& checksums, Observer& observer) : checksums_(checksums), observer_(observer) {}

  Narrowing run() && {
    observer_.progress({.stage = kStage});
    const std::vector<Group> groups = checksums_.survey();
    all_rows_ = most_rows_in(groups);
    const std::size_t suspects = sift(groups);
    if (2 * result_.equal < all_rows_) {
      throw Error(fmt::format("{} of {} of rows could not be ruled out", grouped(suspects),
                              counted(groups.size(), "group")));
    }
    while (!to_split_.empty() && to_split_.size() + to_read_.size() <= kMostSuspects && split_some()) {
    }
    to_read_.insert(to_read_.end(), to_split_.begin(), to_split_.end());
    leave_to_merge();
    return std::move(result_);
  }

 private:
  static constexpr std::string_view kStage = "checksumming";

  // Returns how many are not ruled out.
  std::size_t sift(std::span<const Group> groups) {
    std::size_t suspects = 0;
    for (const Group& group : groups) {
      if (group.equal) {
        result_.equal += group.rows[0];
        result_.repeated_keys += group.repeated_keys;
      } else {
        ++suspects;
        (is_worth_splitting(group) ? to_split_ : to_read_).push_back(group);
      }
    }
    observer_.detail(fmt::format("checksums ruled out {} of {}", grouped(groups.size() - suspects),
                                 counted(groups.size(), "group")));
    observer_.progress({.stage = kStage, .rows = 2 * result_.equal});
    return suspects;
  }

  // Whether it paid.
  bool split_some() {
    // Without an index each statement is a scan of the keys, which costs as much as reading a few rows in
    // 100.
    constexpr std::uint64_t kShareOfScan = 50;
    if (!checksums_.indexed() && most_rows_in(to_split_) <= all_rows_ / kShareOfScan) {
      return false;
    }
    const auto end = checksums_.indexed() && to_split_.size() > kGroupsAtOnce
                         ? to_split_.begin() + kGroupsAtOnce
                         : to_split_.end();
    std::vector<Group> groups(to_split_.begin(), end);
    to_split_.erase(to_split_.begin(), end);
    put_in_order(groups);
    const std::vector<Group> parts = checksums_.split(groups, parts_for(groups), is_sparse(groups));
    const std::uint64_t before = result_.equal;
    const std::size_t suspects = sift(parts);
    // Where a range has a wide gap, one part may hold nearly all of its rows, but no longer the gap.
    const bool closed_in =
        checksums_.indexed() && parts.size() > groups.size() && suspects <= 2 * groups.size();
    return closed_in || 2 * (result_.equal - before) >= most_rows_in(groups);
  }

  void leave_to_merge() {
    if (to_read_.empty()) {
      return;
    }
    put_in_order(to_read_);
    const std::array<std::string, 2> conditions = checksums_.conditions(to_read_, is_sparse(to_read_));
    result_.conditions = {{{conditions[0]}, {conditions[1]}}};
    result_.rows_left = rows_in(to_read_);
  }

  static void put_in_order(std::vector<Group>& groups) {
    std::ranges::sort(groups, {}, [](const Group& group) { return group.range.first; });
  }

  bool is_sparse(std::span<const Group> groups) const { return most_rows_in(groups) <= all_rows_ / 100; }

  Checksums& checksums_;
  Observer& observer_;
  std::uint64_t all_rows_ = 0;
  std::vector<Group> to_split_;
  std::vector<Group> to_read_;
  Narrowing result_;
};

}  // namespace

Narrowing drill_down(Checksums& checksums, Observer& observer) { return Drill(checksums, observer).run(); }

}  // namespace rowdiff
