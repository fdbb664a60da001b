#include "merge/repeated_key.h"

#include <algorithm>

#include "row/packed_layout.h"

// In the piles a row's key is the canonical form of its values, then its cells as they are spelled, then the
// length of the canonical form. The spelling makes the order of rows with the same values a fixed one.
namespace rowdiff {
namespace {

std::string_view canonical_values(const Row& row) {
  return row.key().substr(0, load<std::uint32_t>(row.key_data + row.key_size - sizeof(std::uint32_t)));
}

bool all_alike(std::span<const Row> rows) {
  return std::ranges::all_of(rows, [&](const Row& row) { return row.payload() == rows.front().payload(); });
}

}  // namespace

RepeatedKey::RepeatedKey(const SideRows& a, const SideRows& b, RowJudge& judge, Workspace& workspace,
                         const SortLimits& limits, const std::stop_source& stop)
    : pairing_(a.pairing),
      judge_(judge),
      sides_{Rows{.splitter = RowSplitter(a),
                  .all = {workspace, limits, stop},
                  .left = {workspace, limits, stop}},
             Rows{.splitter = RowSplitter(b),
                  .all = {workspace, limits, stop},
                  .left = {workspace, limits, stop}}} {}

template <class NextA, class NextB>
void RepeatedKey::pair_in_order(NextA next_a, NextB next_b) {
  const Row* a = next_a();
  const Row* b = next_b();
  for (; a != nullptr && b != nullptr; a = next_a(), b = next_b()) {
    judge_.pair(*a, *b, repeats_);
  }
  for (; a != nullptr; a = next_a()) {
    judge_.unpaired(Side::a, *a, repeats_);
  }
  for (; b != nullptr; b = next_b()) {
    judge_.unpaired(Side::b, *b, repeats_);
  }
  judge_.end_repeated_key(before_);
}

void RepeatedKey::settle(std::span<const Row> a, std::span<const Row> b) {
  // In two common cases the order of the values does not matter, so they need not be read.
  if (judge_.same_bytes_suffice() && a.size() == b.size() && same_payloads(a, b)) {
    b = a;
  } else if (!all_alike(a) || !all_alike(b)) {
    add(Side::a, a);
    add(Side::b, b);
    settle();
    return;
  }
  count(a.size(), b.size());
  const auto each_of = [](std::span<const Row> rows) {
    return [rows, next = std::size_t{0}]() mutable { return next < rows.size() ? &rows[next++] : nullptr; };
  };
  pair_in_order(each_of(a), each_of(b));
}

bool RepeatedKey::same_payloads(std::span<const Row> a, std::span<const Row> b) {
  const auto in_order = [](std::span<const Row> rows,
                           std::vector<std::string_view>& payloads) -> const auto& {
    payloads.resize(rows.size());
    std::ranges::transform(rows, payloads.begin(), &Row::payload);
    std::ranges::sort(payloads);
    return payloads;
  };
  return in_order(a, sides_[0].payloads) == in_order(b, sides_[1].payloads);
}

void RepeatedKey::add(Side side, std::span<const Row> rows) {
  Rows& own = rows_of(side);
  for (const Row& row : rows) {
    const Cell* const cells = own.splitter.cells(row);
    key_.clear();
    append_canonical(pairing_.values(), side, cells, key_);
    const auto canonical_size = static_cast<std::uint32_t>(key_.size());
    for (const ColumnPair& column : pairing_.columns) {
      PackedLayout::append(key_, cells[column.index(side)]);
    }
    key_.set_end(store(key_.room(sizeof canonical_size), canonical_size));
    own.all.add(key_.view(), row.payload());
  }
  own.count += rows.size();
}

void RepeatedKey::settle() {
  count(std::exchange(sides_[0].count, 0), std::exchange(sides_[1].count, 0));
  cancel();
  pair_in_order([&] { return sides_[0].left.next(); }, [&] { return sides_[1].left.next(); });
}

void RepeatedKey::count(std::uint64_t rows_a, std::uint64_t rows_b) {
  before_ = judge_.counts();
  repeats_ = rows_a > 1 || rows_b > 1;
  if (rows_a > 1) {
    judge_.count_repeated_key(Side::a);
  }
  if (rows_b > 1) {
    judge_.count_repeated_key(Side::b);
  }
}

void RepeatedKey::cancel() {
  auto& [side_a, side_b] = sides_;
  const Row* a = side_a.all.next();
  const Row* b = side_b.all.next();
  while (a != nullptr || b != nullptr) {
    if (b == nullptr || (a != nullptr && canonical_values(*a) < canonical_values(*b))) {
      side_a.left.add(a->key(), a->payload());
      a = side_a.all.next();
    } else if (a == nullptr || canonical_values(*a) != canonical_values(*b)) {
      side_b.left.add(b->key(), b->payload());
      b = side_b.all.next();
    } else {
      judge_.pair(*a, *b, repeats_);
      a = side_a.all.next();
      b = side_b.all.next();
    }
  }
}

}  // namespace rowdiff
