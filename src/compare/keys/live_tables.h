#pragma once

#include <array>

#include "compare/open_side.h"
#include "compare/pass_role.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// A comparison with --keys-from, --recheck or both. Writes the outputs, but not the summary file.
Summary compare_live_tables(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                            Observer& observer, const PassRole& role);

}  // namespace rowdiff
