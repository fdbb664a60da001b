#include "compare/first_lines.h"

#include <fmt/core.h>

#include <algorithm>

#include "report/excerpt.h"
#include "rowdiff/error.h"
#include "text/sample.h"
#include "text/text_source.h"

namespace rowdiff {
namespace {

// Whoever names a column has seen the header. A number is no such name: `--key 1` also fits a first id of 1.
bool header_is_vouched_for(const Schema& a, const Schema& b, const ColumnOptions& options) {
  const auto is_word = [](const std::string& name) { return !looks_like_number(name); };
  const auto has_named_key = [&](const Schema& schema) {
    return std::ranges::any_of(schema.key, [&](std::size_t i) { return is_word(schema.columns[i].name); });
  };
  return std::ranges::any_of(options.key, is_word) || has_named_key(a) || has_named_key(b);
}

// A file, or a dump of one, that was not read with --no-header.
bool has_header_line(const Source& source) {
  const std::vector<Column>& columns = source.schema().columns;
  const auto is_numbered = [&](const Column& column) {
    return column.name == std::to_string(&column - columns.data() + 1);
  };
  return columns.front().kind == Kind::untyped &&
         (source.traits().header_looks_like_data || !std::ranges::all_of(columns, is_numbered));
}

// The first two names that pair although they are not written alike; empty if there are none.
std::string first_respelling(const Source& a, const Source& b, const Pairing& pairing) {
  constexpr std::size_t kWidth = 40;
  const std::vector<std::string> in_a = names_as_written(a);
  const std::vector<std::string> in_b = names_as_written(b);
  for (const ColumnPair& pair : pairing.columns) {
    if (in_a[pair.index_a] != in_b[pair.index_b]) {
      return fmt::format(R"("{}" in A, "{}" in B)", shortened(in_a[pair.index_a], kWidth),
                         shortened(in_b[pair.index_b], kWidth));
    }
  }
  return {};
}

}  // namespace

ColumnPlan pair_columns_of(const Source& a, const Source& b, const ColumnOptions& options,
                           Observer& observer) {
  const bool like_data = a.traits().header_looks_like_data && b.traits().header_looks_like_data;
  if (like_data) {
    observer.notice(
        "both files' first lines look like data but are read as headers; if they are data, add --no-header");
  }
  const bool in_doubt =
      has_header_line(a) && has_header_line(b) && !header_is_vouched_for(a.schema(), b.schema(), options);
  ColumnPlan plan = pair_columns(a.schema(), b.schema(), options, in_doubt && like_data);
  const std::string respelling = in_doubt && options.map.empty() ? first_respelling(a, b, plan.pairing) : "";
  if (!respelling.empty() && like_data) {
    throw Error(fmt::format("the first lines differ ({}), which --by-position would hide", respelling),
                "add --no-header; if they are headers, add --skip 1 as well");
  }
  if (!respelling.empty()) {
    observer.notice(fmt::format(
        "the first lines are read as headers, and are spelled differently ({}); if they are data, "
        "add --no-header",
        respelling));
  }
  return plan;
}

}  // namespace rowdiff
