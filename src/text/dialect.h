#pragma once

#include <cstddef>
#include <string>

namespace rowdiff {

// How one delimited file is written.
struct TextDialect {
  // A file of one column has no delimiter. A line end never gets that far, so it can stand for none.
  static constexpr char kNoDelimiter = '\n';

  char delimiter = ',';
  bool space_after_delimiter = false;
  bool escaped = false;            // backslash escapes in place of quotes
  bool cr_ends_lines = true;       // false where a CR is data, as in MySQL's escaped output
  bool quotes_everything = false;  // every name in the header is quoted
  std::string null;                // its unquoted spelling

  std::size_t columns = 0;
  // Columns after those, without a name or values, which spreadsheets leave behind.
  std::size_t blank_columns = 0;
  bool blank_columns_optional = true;
};

}  // namespace rowdiff
