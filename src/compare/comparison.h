#pragma once

#include <array>

#include "compare/open_side.h"
#include "compare/pair_columns.h"
#include "compare/pass_rule.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// Two open sides, their columns paired, ready to be compared once.
class Comparison {
 public:
  // `options` and `observer` outlive it.
  Comparison(const Options& options, std::array<OpenSide, 2> sides, Resources resources, Observer& observer);

  // Writes the outputs, but not the summary file.
  Summary run();

 private:
  bool answer_is_all_that_counts() const;
  Summary describe_plan() const;
  void add_counts(const MergeCounts& counts, Summary& summary) const;

  const Options& options_;
  std::array<OpenSide, 2> sides_;
  Resources resources_;
  Observer& observer_;
  PassRule pass_rule_;
  ColumnPlan columns_;
};

}  // namespace rowdiff
