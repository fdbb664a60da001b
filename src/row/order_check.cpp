#include "row/order_check.h"

#include <fmt/core.h>

#include "base/words.h"

namespace rowdiff {

BatchOrder examine_order(std::span<const Row> rows) {
  BatchOrder order{.ascending = std::min<std::size_t>(1, rows.size())};
  for (; order.ascending < rows.size(); ++order.ascending) {
    const std::strong_ordering step = compare_keys(rows[order.ascending - 1], rows[order.ascending]);
    if (step > 0) {
      break;
    }
    order.repeats = order.repeats || step == 0;
  }
  return order;
}

bool OrderCheck::accept(std::span<const Row> rows, const BatchOrder& order) {
  if (rows.empty()) {
    return false;
  }
  if (rows.front().key() < last_key_.view()) {
    fail(0, rows.front());
  }
  if (order.ascending < rows.size()) {
    fail(order.ascending, rows[order.ascending]);
  }
  const bool repeats = rows.front().key() == last_key_.view();
  last_key_.clear();
  last_key_.append(rows.back().key());
  rows_ += rows.size();
  return repeats;
}

void OrderCheck::fail(std::size_t position, const Row& row) const {
  throw OutOfOrder(side_.side, fmt::format("not in key order: row {} has the key {}, which belongs earlier",
                                           grouped(rows_ + position + 1), side_.key_text(row)));
}

}  // namespace rowdiff
