#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "row/pairing.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// The first keys of each side that found no partner, kept to see what stands between them.
class UnpairedKeys {
 public:
  explicit UnpairedKeys(const Pairing& pairing) : pairing_(&pairing) {}

  bool wants_more(Side side) const { return of(side).keys.size() < kMaxKeys && of(side).bytes < kMaxBytes; }
  // `row` holds the side's cells in the order of its schema.
  void keep(Side side, const Cell* row);
  void add(const UnpairedKeys& other);

  // Nothing unless few keys paired up.
  std::optional<KeyMismatch> explain(const Summary& summary) const;

  struct Key {
    std::vector<std::pair<Tag, std::string>> cells;
    std::string form;  // its start, to put the keys in order
    bool cut = false;  // it can be shown, but not compared
  };

 private:
  static constexpr std::size_t kMaxKeys = 256;
  static constexpr std::size_t kMaxBytes = std::size_t{1} << 17;

  struct Sample {
    std::vector<Key> keys;
    std::size_t bytes = 0;
  };

  const Sample& of(Side side) const { return samples_[static_cast<std::size_t>(side)]; }

  const Pairing* pairing_;
  std::array<Sample, 2> samples_;
};

}  // namespace rowdiff
