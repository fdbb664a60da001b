#pragma once

#include <array>
#include <string>
#include <vector>

#include "row/finding.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// The findings of one column, added up in a size that does not grow with their number.
class Tally {
 public:
  void count(const Finding& finding);
  void add(const Tally& other);

  std::uint64_t examined() const { return examined_; }
  Reason commonest_reason() const;
  // What follows "they differ".
  std::string words(Reason reason) const;
  // The remedy that works for most cells, and those for other reasons that cannot undo it.
  std::vector<Remedy> best_remedies() const;

  // Fills in what `column` says beyond its counts. `paired` rows were compared.
  void explain(const Terms& terms, std::uint64_t paired, ColumnSummary& column) const;

 private:
  struct Gaps {
    std::uint64_t count = 0;
    double least = 0;
    double most = 0;

    void add(const Gaps& other);
    double largest() const { return std::max(-least, most); }
  };

  struct Vote {
    Reason reason;
    Remedy remedy;
    std::uint64_t cells;
  };

  void add(const Vote& vote);
  std::uint64_t cells(Reason reason) const { return cells_.at(static_cast<std::size_t>(reason)); }
  std::vector<Reason> reasons() const;
  std::string explanation(std::uint64_t changed) const;

  std::uint64_t examined_ = 0;
  std::array<std::uint64_t, static_cast<std::size_t>(Reason::none) + 1> cells_{};
  Gaps numbers_;
  Gaps times_;
  Gaps offsets_;
  std::vector<Vote> votes_;
};

}  // namespace rowdiff
