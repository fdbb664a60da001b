#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "report/columns.h"
#include "report/html/html.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// How much of a row is shown.
struct RowLimits {
  std::size_t bytes = 0;        // of markup; the key and one cell are shown whatever they take
  std::size_t value_width = 0;  // in characters
};

struct RenderedRow {
  Html html;
  std::size_t changes_shown = 0;  // the first so many of `Difference::changed`
};

// One difference, with the id "r" and its number. The changed columns may be in any order.
RenderedRow render_row(const Columns& columns, const Difference& difference, std::uint64_t number,
                       RowLimits limits);

// A short form of the key for sentences, not escaped: "id 17".
std::string key_in_words(const Columns& columns, const Difference& difference);

// The table around rendered rows, with a note on which they are, the legend and the filters.
Html rows_section(const Summary& summary, const Html& note, const Html& rows);

}  // namespace rowdiff
