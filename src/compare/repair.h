#pragma once

#include <array>
#include <memory>

#include "compare/open_side.h"
#include "compare/pair_columns.h"

namespace rowdiff {

struct RepairPlan;

// Whether an output is SQL.
bool asks_for_repair(const Options& options);

// Null unless one is. Throws Error if these sides have no right script, whatever their rows. No
// stream of theirs may be open, and they and `columns` outlive the plan.
std::shared_ptr<const RepairPlan> plan_repair(const Options& options, const std::array<OpenSide, 2>& sides,
                                              const ColumnPlan& columns, Observer& observer);

}  // namespace rowdiff
