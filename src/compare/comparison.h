#pragma once

#include <array>
#include <functional>

#include "compare/open_side.h"
#include "compare/pair_columns.h"
#include "compare/pass_rule.h"
#include "compare/resources.h"
#include "merge/listener.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// The part that a pass plays in something larger.
struct PassRole {
  bool writes = true;  // the outputs
  DifferenceListener* listener = nullptr;
  // Where set, these are read in place of the sides. Each has its side's schema, and is in key order.
  std::array<Source*, 2> chosen_rows{};
  // Completes the summary before it is judged and written. If it throws, no output appears.
  std::function<void(Summary&, const MergeCounts&)> amend;
};

// Two open sides, their columns paired, ready to be compared once. This is a single pass; `compare_sides`
// makes as many as the options ask for.
class Comparison {
 public:
  // `options` and `observer` outlive it.
  Comparison(const Options& options, std::array<OpenSide, 2> sides, Resources resources, Observer& observer);

  const Pairing& pairing() const { return columns_.pairing; }
  std::array<OpenSide, 2>& sides() { return sides_; }
  // The sides, columns and rules, without counts.
  Summary describe_plan() const;

  // Throws Error for an output that `run` would refuse, for callers that have long work to do before it.
  void check_can_write() const;

  // Writes the outputs, but not the summary file.
  Summary run(const PassRole& role = {});

 private:
  bool answer_is_all_that_counts() const;

  const Options& options_;
  std::array<OpenSide, 2> sides_;
  Resources resources_;
  Observer& observer_;
  PassRule pass_rule_;
  ColumnPlan columns_;
};

}  // namespace rowdiff
