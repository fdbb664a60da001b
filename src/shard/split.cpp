#include "shard/split.h"

#include <algorithm>
#include <tuple>

namespace rowdiff::shard {

Splitter::Splitter(std::vector<SampledKey> keys, const Pairing& pairing)
    : keys_(std::move(keys)), pairing_(pairing), rows_before_{0} {
  std::ranges::sort(keys_, {}, [](const SampledKey& key) { return std::tie(key.form, key.identity); });
  double of_key = 0;
  for (std::size_t i = 0; i < keys_.size(); ++i) {
    of_key = keys_[i].rows + (i > 0 && keys_[i].identity == keys_[i - 1].identity ? of_key : 0);
    heaviest_key_ = std::max(heaviest_key_, of_key);
    rows_before_.push_back(rows_before_.back() + keys_[i].rows);
  }
}

std::optional<Splitter::Split> Splitter::split(std::size_t shards, const Depth& depth) const {
  constexpr double kEvenEnough = 1.1;
  const double all = rows_before_.back();
  Split split;
  std::size_t start = 0;
  double largest = 0;
  // Each range aims at its share of what is left, so that one heavy key does not unbalance the rest.
  for (std::size_t left = shards; left > 1; --left) {
    const double goal = rows_before_[start] + ((all - rows_before_[start]) / static_cast<double>(left));
    std::optional<Boundary> boundary = boundary_near(goal, start, depth);
    if (!boundary) {
      break;
    }
    const std::size_t end = count_before(*boundary);
    largest = std::max(largest, rows_before_[end] - rows_before_[start]);
    start = end;
    split.boundaries.push_back(std::move(*boundary));
  }
  largest = std::max(largest, all - rows_before_[start]);
  const double mean = all / static_cast<double>(shards);
  if (split.boundaries.empty() || largest > (kEvenEnough * mean) + heaviest_key_) {
    return std::nullopt;
  }
  split.boundaries.resize(shards - 1, Boundary(split.boundaries.back()));
  split.largest = largest / mean;
  return split;
}

std::size_t Splitter::count_before(const Boundary& boundary) const {
  return std::ranges::lower_bound(keys_, boundary.form(pairing_), {}, &SampledKey::form) - keys_.begin();
}

// The first that can be used from about `rows` on, and that has more than `after` keys before it.
std::optional<Boundary> Splitter::boundary_near(double rows, std::size_t after, const Depth& depth) const {
  auto place = static_cast<std::size_t>(std::ranges::lower_bound(rows_before_, rows) - rows_before_.begin());
  for (place = std::max(place, after + 1); place < keys_.size(); ++place) {
    Boundary boundary = keys_[place].start;
    boundary.cells.resize(depth(boundary));
    if (!boundary.cells.empty() && count_before(boundary) > after) {
      return boundary;
    }
  }
  return std::nullopt;
}

}  // namespace rowdiff::shard
