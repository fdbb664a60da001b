#pragma once

#include <array>

#include "compare/open_side.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// A comparison with --aggregates. Each side becomes a table with a row for each of its columns, and those two
// are compared. Writes the outputs, but not the summary file.
Summary compare_aggregates(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                           Observer& observer);

}  // namespace rowdiff
