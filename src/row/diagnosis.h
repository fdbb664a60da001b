#pragma once

#include <map>
#include <vector>

#include "row/pairing.h"
#include "row/tally.h"
#include "row/unpaired_keys.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// Works out why cells and keys differ. Each thread keeps its own, and they are added up at the end.
// Past a first allowance it examines a sample, so a run in which every row differs is not slowed.
class Diagnosis {
 public:
  // The pairing has to outlive it.
  explicit Diagnosis(const Pairing& pairing);

  // `column` counts in `Pairing::columns`. Cells are copied where they are kept.
  void count_changed(std::size_t column, const Cell& a, const Cell& b) {
    if (Counts& counts = counts_[column]; ++counts.changed >= counts.next_examined) [[unlikely]] {
      examine_changed(column, a, b);
    }
  }
  void count_forgiven(std::size_t column) { ++counts_[column].forgiven; }
  // `row` holds the side's cells in the order of its schema.
  void count_unpaired(Side side, const Cell* row) {
    if (unpaired_.wants_more(side)) [[unlikely]] {
      unpaired_.keep(side, row);
    }
  }

  void add(const Diagnosis& other);

  // Fills in `columns` and `key_mismatch`; the summary's row counts are final.
  void explain(Summary& summary) const;

 private:
  struct Counts {
    std::uint64_t changed = 0;
    std::uint64_t forgiven = 0;
    std::uint64_t next_examined = 0;  // counted in changed cells
    std::uint64_t work = 0;           // spent on examining, in short cells
  };

  void examine_changed(std::size_t column, const Cell& a, const Cell& b);

  const Pairing* pairing_;
  std::vector<Counts> counts_;
  std::map<std::size_t, Tally> tallies_;  // of the columns that changed
  UnpairedKeys unpaired_;
};

}  // namespace rowdiff
