#include "report/html/saved_difference.h"

#include <algorithm>

namespace rowdiff {

SavedDifference::SavedDifference(const Columns& columns, const Difference& difference)
    : changed_(difference.changed.begin(), difference.changed.end()), difference_(difference) {
  text_.room(columns.bytes(difference));  // so that it does not move while it is filled
  difference_.a = copy(columns, Side::a, difference.a, a_);
  difference_.b = copy(columns, Side::b, difference.b, b_);
  difference_.changed = changed_;
}

const Cell* SavedDifference::copy(const Columns& columns, Side side, const Cell* row,
                                  std::vector<Cell>& cells) {
  if (row == nullptr) {
    return nullptr;
  }
  cells.resize(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t index = columns.index(side, i);
    cells.resize(std::max(cells.size(), index + 1));
    cells[index] = Cell::of({text_.end(), row[index].size}, row[index].tag);
    text_.append(row[index].text());
  }
  return cells.data();
}

}  // namespace rowdiff
