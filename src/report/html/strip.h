#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "merge/difference.h"
#include "report/html/html.h"
#include "report/html/row_sample.h"

namespace rowdiff {

// Where in the key range the differences of each kind lie. The range is measured in rows of both sides,
// whose number is not known beforehand, so the stretches double in length whenever they run out.
class Strip {
 public:
  struct Stretch {
    std::uint64_t count = 0;
    std::string first_key;
    std::optional<SampledRow> first_row;  // absent beyond `--limit`
  };

  // A stretch is 2 to this power rows long. It only grows. Safe at any time.
  unsigned scale() const { return scale_.load(std::memory_order_relaxed); }

  // The stretch that holds the position, until the next call.
  Stretch& at(DiffKind kind, std::uint64_t position);

  // Takes the number of rows on both sides, once every difference is in.
  void close(std::uint64_t rows);

  // The stretches' first rows, in an order of which every start covers all kinds and the whole range.
  std::vector<const SampledRow*> examples() const;

  // `listed` tells whether the page holds a row to link to.
  Html section(const std::function<bool(std::uint64_t)>& listed) const;

 private:
  static constexpr std::size_t kStretches = 200;
  using Lane = std::array<Stretch, kStretches>;

  void cover(std::uint64_t position);

  std::array<Lane, 3> lanes_;  // by kind
  std::atomic<unsigned> scale_ = 1;
  std::uint64_t last_position_ = 0;
};

}  // namespace rowdiff
