#pragma once

#include <array>
#include <span>

#include "merge/row_judge.h"
#include "sort/row_pile.h"

namespace rowdiff {

// Pairs the rows of a key that occurs more than once, in fixed memory and whatever order they come in.
// Rows with the same values cancel one for one. What is left pairs up in the order of its values.
class RepeatedKey {
 public:
  RepeatedKey(const SideRows& a, const SideRows& b, RowJudge& judge, Workspace& workspace,
              const SortLimits& limits, const std::stop_source& stop);

  // A key whose rows are all at hand.
  void settle(std::span<const Row> a, std::span<const Row> b);

  // A key whose rows come in parts.
  void add(Side side, std::span<const Row> rows);
  void settle();

 private:
  struct Rows {
    RowSplitter splitter;
    RowPile all;
    RowPile left;
    std::uint64_t count = 0;
    std::vector<std::string_view> payloads;
  };

  Rows& rows_of(Side side) { return sides_[static_cast<std::size_t>(side)]; }
  bool same_payloads(std::span<const Row> a, std::span<const Row> b);
  void count(std::uint64_t rows_a, std::uint64_t rows_b);
  void cancel();
  template <class NextA, class NextB>
  void pair_in_order(NextA next_a, NextB next_b);

  const Pairing& pairing_;
  RowJudge& judge_;
  std::array<Rows, 2> sides_;
  Buffer key_;
  MergeCounts before_;
  bool repeats_ = false;
};

}  // namespace rowdiff
