#pragma once

#include <span>
#include <string>
#include <vector>

#include "rowdiff/options.h"

namespace rowdiff {

// What the options of a check mean for one of its levels. `names` holds the columns of each level, of both
// sides. A setting that names a column applies wherever there is one of that name, and choosing columns
// applies to the last level. So does a tolerance, unless it names a column of other levels only: one that is
// meant for a row would hide far more in a sum.
Options options_for_level(Options options, std::span<const std::vector<std::string>> names,
                          std::size_t level);

}  // namespace rowdiff
