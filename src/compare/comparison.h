#pragma once

#include <array>
#include <functional>

#include "compare/open_side.h"
#include "compare/pair_columns.h"
#include "compare/pass_role.h"
#include "compare/pass_rule.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

namespace rowdiff {

class Report;
struct ReportSettings;
struct MergeResult;

// Pairs the columns and gives them their rules. Throws Error for a side that names no table.
ColumnPlan plan_columns(const Options& options, const std::array<OpenSide, 2>& sides, Observer& observer);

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
  // The same for differences that were found elsewhere, which `retell` gives to the report. It reads no row.
  Summary report(const std::function<MergeResult(Report&)>& retell, const PassRole& role);

 private:
  ReportSettings report_settings(const PassRole& role) const;
  void conclude(const MergeResult& result, const PassRole& role, Report& report, Summary& summary) const;
  bool answer_is_all_that_counts() const;

  const Options& options_;
  std::array<OpenSide, 2> sides_;
  Resources resources_;
  Observer& observer_;
  PassRule pass_rule_;
  ColumnPlan columns_;
};

}  // namespace rowdiff
