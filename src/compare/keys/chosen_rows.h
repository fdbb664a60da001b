#pragma once

#include <array>
#include <memory>

#include "compare/keys/key_set.h"
#include "compare/open_side.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// The rows of both sides that have one of some keys, sorted here. A database is asked for those keys where
// that is sure to find every such row. Anything else is scanned.
class ChosenRows {
 public:
  // It keeps at most this part of `Resources::kept_bytes` in memory.
  static constexpr std::size_t kShare = 2;

  // Reads the sides. They and the keys outlive it.
  ChosenRows(const KeySet& keys, std::array<OpenSide, 2>& sides, const Resources& resources,
             Observer& observer);
  ~ChosenRows();

  std::array<Source*, 2> sources() const;
  // The keys that neither side has.
  std::uint64_t count_absent() const;
  // Gives a summary of the chosen rows what it took to find them.
  void add_costs(Summary& summary) const;

 private:
  class OneSide;

  const KeySet& keys_;
  std::stop_token stop_;
  Workspace workspace_;
  std::array<std::unique_ptr<OneSide>, 2> sides_;
};

}  // namespace rowdiff
