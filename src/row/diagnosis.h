#pragma once

#include <optional>
#include <vector>

#include "row/pairing.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// Works out why cells and keys differ. Each thread keeps its own, and they are added up at the end.
// Past a first allowance it examines a sample, so a run in which every row differs is not slowed.
class Diagnosis {
 public:
  explicit Diagnosis(const Pairing& pairing);

  // `column` counts in `Pairing::columns`. Cells are copied where they are kept.
  void count_changed(std::size_t column, const Cell& a, const Cell& b);
  void count_forgiven(std::size_t column);
  // `row` holds the side's cells in the order of its schema.
  void count_unpaired(Side side, const Cell* row);

  void add(const Diagnosis& other);

  // Fills in `columns` and `key_mismatch`; the summary's row counts are final.
  void explain(Summary& summary) const;
};

}  // namespace rowdiff
