#pragma once

#include <array>
#include <vector>

#include "merge/difference.h"
#include "row/diagnosis.h"
#include "row/side_rows.h"

namespace rowdiff {

struct MergeCounts {
  std::uint64_t equal = 0;
  std::uint64_t changed = 0;
  std::array<std::uint64_t, 2> unpaired{};  // by side
  std::array<std::uint64_t, 2> duplicate_keys{};
  // The part of `equal` and of `duplicate_keys` that falls to keys with a difference.
  std::uint64_t equal_beside_differences = 0;
  std::array<std::uint64_t, 2> differing_duplicate_keys{};

  std::uint64_t rows() const { return (2 * (equal + changed)) + unpaired[0] + unpaired[1]; }
  void add(const MergeCounts& other);
};

// The one place that decides whether rows differ. It counts and writes what one thread finds.
class RowJudge {
 public:
  RowJudge(const SideRows& a, const SideRows& b, SliceWriter& writer);

  void begin_slice(std::uint64_t number);
  void end_slice();

  bool same_bytes_suffice() const { return same_bytes_suffice_; }

  // Two rows with the same key.
  void pair(const Row& a, const Row& b, bool key_repeats) {
    if (same_bytes_suffice_ && a.payload() == b.payload()) {
      ++counts_.equal;
    } else {
      compare_cells(a, b, key_repeats);
    }
  }
  void unpaired(Side side, const Row& row, bool key_repeats);
  void count_repeated_key(Side side) { ++counts_.duplicate_keys[static_cast<std::size_t>(side)]; }
  // `before` are the counts as they stood before the key.
  void end_repeated_key(const MergeCounts& before);

  const MergeCounts& counts() const { return counts_; }
  const Diagnosis& diagnosis() const { return diagnosis_; }

 private:
  // What the cell loop needs of a column pair, close together.
  struct Check {
    std::uint32_t column;
    std::uint32_t index_a;
    std::uint32_t index_b;
    bool same_bytes_suffice;
  };

  void compare_cells(const Row& a, const Row& b, bool key_repeats);
  void report_unpaired(Side side, const Cell* cells, bool key_repeats);

  const Pairing& pairing_;
  SliceWriter& writer_;
  RowSplitter splitter_a_;
  RowSplitter splitter_b_;
  std::vector<Check> checks_;
  std::vector<const ColumnPair*> doubtful_keys_;
  bool same_bytes_suffice_;

  std::vector<std::uint32_t> changed_;
  MergeCounts counts_;
  std::uint64_t rows_before_slice_ = 0;
  Diagnosis diagnosis_;
};

}  // namespace rowdiff
