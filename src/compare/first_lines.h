#pragma once

#include "compare/pair_columns.h"
#include "row/source.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// `pair_columns` for two sources, which may be files whose first lines are rows and not headers. A difference
// between those lines is then never passed over in silence: if they look like data it is a difference or an
// Error, and otherwise there is a notice.
ColumnPlan pair_columns_of(const Source& a, const Source& b, const ColumnOptions& options,
                           Observer& observer);

}  // namespace rowdiff
