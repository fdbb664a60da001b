#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "shard/key_sample.h"

namespace rowdiff::shard {

// The sampled keys of both sides, to be cut into ranges of about as many rows each.
class Splitter {
 public:
  // How many of a boundary's first cells can be used.
  using Depth = std::function<std::size_t(const Boundary&)>;

  struct Split {
    std::vector<Boundary> boundaries;
    double largest = 1;  // of its ranges, as a multiple of their mean
  };

  // The pairing outlives it.
  Splitter(std::vector<SampledKey> keys, const Pairing& pairing);

  // Nothing where a hash would give shards that are much more even.
  std::optional<Split> split(std::size_t shards, const Depth& depth) const;

 private:
  // Of the keys that come before the boundary.
  std::size_t count_before(const Boundary& boundary) const;
  std::optional<Boundary> boundary_near(double rows, std::size_t after, const Depth& depth) const;

  std::vector<SampledKey> keys_;
  const Pairing& pairing_;
  std::vector<double> rows_before_;  // each key, then the end
  double heaviest_key_ = 0;          // no split can divide its rows
};

}  // namespace rowdiff::shard
