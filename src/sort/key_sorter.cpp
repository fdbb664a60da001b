#include "sort/key_sorter.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <numeric>

// Each round packs the next bits in which the keys differ above the row's position, so that the vector sort
// moves plain 64-bit integers. Entries that agree in those bits get another round.
namespace rowdiff {
namespace {

constexpr std::size_t kShortRange = 8;
constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

// The first offset, from `offset` on, at which some keys differ; the length of the keys if none do.
std::size_t first_difference(std::span<const std::uint64_t> entries, std::span<const Row> rows,
                             std::size_t offset) {
  const std::string_view first = rows[entries.front()].key();
  std::size_t common = first.size();
  for (const std::uint64_t entry : entries) {
    if (offset < common) {
      common = offset + first_mismatch(rows[entry].key_data + offset, first.data() + offset, common - offset);
    }
  }
  return common;
}

}  // namespace

KeySorter::KeySorter() : vector_sort_(std::make_unique<hwy::Sorter>()) {}
KeySorter::~KeySorter() = default;

std::span<const std::uint64_t> KeySorter::order(std::span<const Row> rows) {
  entries_.resize(rows.size());
  std::iota(entries_.begin(), entries_.end(), 0);
  if (!std::ranges::is_sorted(rows, KeyLess())) {
    words_.resize(rows.size());
    ties_.push_back({.entries = entries_, .offset = 0});
  }
  while (!ties_.empty()) {
    const Tie tie = ties_.back();
    ties_.pop_back();
    break_tie(tie, rows);
  }
  return entries_;
}

void KeySorter::break_tie(Tie tie, std::span<const Row> rows) {
  const std::span<std::uint64_t> entries = tie.entries;
  const auto by_key = [&](std::uint64_t one, std::uint64_t other) {
    return KeyLess()(rows[one], rows[other]);
  };
  if (entries.size() <= kShortRange) {
    std::ranges::sort(entries, by_key);
    return;
  }

  std::uint64_t varying = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Row& row = rows[entries[i]];
    words_[i] = tie.offset == 0 ? row.key_prefix : key_word(row.key(), tie.offset);
    varying |= words_[i] ^ words_[0];
  }
  if (varying == 0) {
    const std::size_t offset = first_difference(entries, rows, tie.offset + kWordBytes);
    if (offset < rows[entries.front()].key_size) {
      ties_.push_back({.entries = entries, .offset = offset});
    }
    return;
  }

  const int shared_bits = std::countl_zero(varying);
  const int position_bits = std::bit_width(rows.size());
  const std::uint64_t position_mask = (std::uint64_t{1} << position_bits) - 1;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i] |= (words_[i] << shared_bits) & ~position_mask;
  }
  (*vector_sort_)(entries.data(), entries.size(), hwy::SortAscending());

  const auto sorted_bytes =
      std::min(kWordBytes, static_cast<std::size_t>(shared_bits + 64 - position_bits) / 8);
  for (std::size_t start = 0, end = 0; start < entries.size(); start = end) {
    const std::uint64_t highest = entries[start] | position_mask;
    do {
      entries[end++] &= position_mask;
    } while (end < entries.size() && entries[end] <= highest);
    if (end - start > kShortRange) {
      ties_.push_back({.entries = entries.subspan(start, end - start), .offset = tie.offset + sorted_bytes});
    } else if (end - start > 1) {
      std::ranges::sort(entries.subspan(start, end - start), by_key);
    }
  }
}

}  // namespace rowdiff
