#pragma once

#include <string_view>

#include "merge/difference.h"
#include "report/html/html.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// The verdict, the sides and their counts, the columns, and what was compared. Under 700 kB.
Html summary_section(const Summary& summary);

// "Only in A", with its sign. An enclosing element has the kind's name as its class.
Html kind_badge(DiffKind kind);

// The letter of a side.
Html side_badge(Side side);

}  // namespace rowdiff
