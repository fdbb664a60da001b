#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "merge/row_judge.h"
#include "rowdiff/options.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// Which differing rows count, and how many of them may: --only and --allow.
class PassRule {
 public:
  explicit PassRule(const Options& options);

  // By DiffKind.
  const std::array<bool, 3>& kinds() const { return kinds_; }
  // The differing rows that --only lets through.
  std::uint64_t counted(const Summary& summary) const;

  bool passes(const Summary& summary) const;
  // Whether the comparison fails whatever rows follow.
  bool fails_already(const MergeCounts& counts) const { return !share_ && counted(counts) > rows_; }

 private:
  std::uint64_t counted(const MergeCounts& counts) const;

  std::array<bool, 3> kinds_{};
  std::uint64_t rows_ = 0;
  std::optional<double> share_;  // in per cent
};

}  // namespace rowdiff
