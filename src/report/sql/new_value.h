#pragma once

#include <string_view>

#include "base/buffer.h"
#include "report/sql/repair_plan.h"

namespace rowdiff {

// Finds what to store in a column of B so that it becomes equal to a cell of A. For one thread.
class NewValue {
 public:
  // Appends its literal and returns nothing, or returns why B's column can hold no such value.
  std::string_view append(const RepairColumn& column, bool in_key, const Cell& a, Buffer& out);

  // What was last appended. It may point into `a`.
  const Cell& cell() const { return cell_; }

 private:
  std::string_view append_if_it_fits(const RepairColumn& column, const std::optional<Cell>& cell,
                                     Buffer& out);
  bool keys_pair(const CellRule& rule, const Cell& a);

  Cell cell_;
  Buffer store_;
  Buffer forms_;
};

}  // namespace rowdiff
