#include "text/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "base/words.h"
#include "text/field.h"
#include "text/vector_scan.h"

namespace rowdiff {
namespace {

bool is_empty(const Field& field) { return field.raw.empty() || field.raw == "\"\""; }
bool is_spaces(const Field& field) { return without_outer_spaces(field.raw).empty(); }
bool is_absent(const Field& field) { return field.raw.empty(); }

std::optional<Error> check_shape(std::span<const Field> fields, const TextDialect& dialect) {
  const std::size_t most = dialect.columns + dialect.blank_columns;
  const std::size_t least = dialect.blank_columns_optional ? dialect.columns : most;
  if (fields.size() < least || fields.size() > most) {
    const std::string found =
        fields.size() > kMaxColumns ? "too many fields" : counted(fields.size(), "field");
    return Error(fmt::format("the row has {}, where the table has {}", found, most),
                 fields.size() < least
                     ? "the row may be cut short, be a footer, or hold a line break outside quotes"
                     : "quote values that hold the separator, or name the right one with --delimiter");
  }
  if (!std::ranges::all_of(fields.subspan(dialect.columns), is_empty)) {
    return Error("the row has a value after the last named column", "give that column a name in the header");
  }
  return std::nullopt;
}

}  // namespace

ScanResult Scanner::scan(std::string_view text, std::vector<Row>& rows, bool with_vectors) const {
  const char* const end = text.data() + text.size();
  ScanResult result{.rest = text.data()};
  std::vector<Field> fields;
  while (true) {
    if (with_vectors) {
      const RegularRecords regular = scan_regular_records({result.rest, end}, dialect_, rows);
      result.rest = regular.rest;
      result.lines += regular.lines;
    }
    const char* const line_end = parse_record(result.rest, end, dialect_, fields);
    if (line_end == end) {
      return result;
    }
    if (fields.back().broken()) {
      result.fault = Error("a quote is not closed, or text follows the closing quote",
                           "inside quotes, a quote is written twice; for backslash escapes use --escaped");
      return result;
    }
    if (static_cast<std::size_t>(line_end - result.rest) > kMaxRowBytes) {
      result.fault = oversized_record();
      return result;
    }
    if (fields.size() == 1 && dialect_.columns > 1 && is_spaces(fields.front())) {
      // A blank line.
    } else if (skips_bare_rows_ && fields.size() > 1 && std::ranges::all_of(fields, is_absent)) {
      ++result.bare_rows;
    } else if (std::optional<Error> fault = check_shape(fields, dialect_)) {
      result.fault = std::move(fault);
      return result;
    } else {
      const std::string_view last = fields[dialect_.columns - 1].raw;
      rows.push_back(Row::of({result.rest, last.data() + last.size()}));
    }
    result.lines += count_lines({result.rest, after_line_end(line_end)});
    result.rest = after_line_end(line_end);
  }
}

Error unended_record(const TextDialect& dialect) {
  return Error(dialect.escaped ? "the file ends in a backslash" : "a quote is never closed",
               "the file may be cut short; a value that starts with a quote has to be quoted, with its own "
               "quotes doubled");
}

Error oversized_record() {
  return Error("the row is larger than the limit of 1 GiB", "look for a quote that is never closed");
}

}  // namespace rowdiff
