#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.h"
#include "report/columns.h"

namespace rowdiff {

// A difference with its own copy of the compared cells. Moving it leaves them valid.
class SavedDifference {
 public:
  SavedDifference(const Columns& columns, const Difference& difference);

  const Difference& get() const { return difference_; }
  std::size_t bytes() const {
    return sizeof *this + text_.capacity() + ((a_.size() + b_.size()) * sizeof(Cell));
  }

 private:
  const Cell* copy(const Columns& columns, Side side, const Cell* row, std::vector<Cell>& cells);

  Buffer text_;
  std::vector<Cell> a_;
  std::vector<Cell> b_;
  std::vector<std::uint32_t> changed_;
  Difference difference_;
};

}  // namespace rowdiff
