#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/checksum/checksum_plan.h"
#include "db/errand.h"

namespace rowdiff {

// Positions, with both ends.
struct Range {
  std::int64_t first = 0;
  std::int64_t last = 0;

  // One less than their number.
  std::uint64_t width() const { return static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first); }
};

// Some of the rows.
struct Region {
  std::vector<Range> ranges;  // ascending; none stands for every row
  bool sparse = true;         // it holds a tiny share of the rows
};

// What one side holds in one group.
struct GroupSum {
  std::uint64_t rows = 0;
  std::string sum;  // of the rows' hashes
  std::uint64_t repeated_keys = 0;
  std::optional<Range> extent;  // of its positions, if they are indexed
};

// The checksum statements of one side. Requesting a call's `stop` cancels it on the server.
class ChecksumSide {
 public:
  // The source is not read while this lives. `fetched` counts the rows that the server sends.
  ChecksumSide(SqlSource& source, const db::ChecksumTerms& terms, std::uint64_t& fetched,
               const std::stop_token& stop);

  bool indexes_hold() const { return indexes_hold_; }
  // Comes before all that follows. The plan outlives this.
  void follow(const ChecksumPlan& plan, Side side);

  // Of indexed positions. Nothing if there are no rows, or if they go beyond `int64_t`.
  std::optional<Range> extent(const std::stop_token& stop);
  // At most `size` random positions, in no order.
  std::vector<std::int64_t> sample(std::size_t size, const std::stop_token& stop);
  // One for each of the ascending `starts`, up to the next. No row of the region lies before the first.
  std::vector<GroupSum> sums(const Region& region, std::span<const std::int64_t> starts,
                             const std::stop_token& stop);

  // Holds for the rows of the region; empty for all.
  std::string condition(const Region& region) const;

 private:
  std::string clauses(std::string condition) const;
  std::vector<db::TextRow> fetch(const std::string& sql, const std::stop_token& stop);

  const db::Relation& relation_;
  std::unique_ptr<db::ChecksumSql> sql_;
  db::Errand errand_;
  std::uint64_t& fetched_;
  bool indexes_hold_ = true;
  const ChecksumPlan::Columns* columns_ = nullptr;
  bool counts_repeats_ = false;
  std::string position_;
};

}  // namespace rowdiff
