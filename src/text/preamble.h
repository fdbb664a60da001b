#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/input.h"
#include "rowdiff/options.h"
#include "text/dialect.h"

namespace rowdiff {

// What precedes the rows of a delimited file, and what it tells about them.
struct Preamble {
  TextDialect dialect;
  std::vector<std::string> names;
  std::vector<std::string> written_names;  // with their outer spaces
  std::size_t bytes = 0;
  std::uint64_t lines = 0;
  std::size_t usual_row_bytes = 0;  // among the first
  std::size_t titles = 0;           // lines with text that were found above the header
  bool header_looks_like_data = false;
  bool header_has_quoted_words = false;  // as in "id" "name", although it is read as one column
};

// Looks at the first lines of `text` without using them up. `key` holds column names that the user expects,
// which can settle a doubt. Throws Error for an empty file and for one that has two readings.
Preamble read_preamble(ByteSource& text, const std::string& name, const TextOptions& options,
                       std::span<const std::string> key, const std::stop_token& stop);

}  // namespace rowdiff
