#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "report/put.h"
#include "row/cell.h"

// JSON strings that lose nothing: a byte that is not UTF-8 becomes \udcXX.
namespace rowdiff {

constexpr std::size_t kMostJsonBytesPerByte = 6;

// Writes what stands between the quotes and returns its end.
char* put_json_escaped(char* to, std::string_view text);

// A string or null. The cell is padded.
inline char* put_json_cell(char* to, const Cell& cell) {
  if (cell.null()) {
    return put(to, "null");
  }
  const auto needs_a_look = [](ByteVector bytes) { return (bytes < ' ') | (bytes == '"') | (bytes == '\\'); };
  *to++ = '"';
  if (cell.tag == Tag::blob) {
    to = put_hex(to, cell.text(), R"(\\x)");
  } else if (cell.size == 0 || copy_if_plain(to, cell.text(), needs_a_look)) {
    to += cell.size;
  } else {
    to = put_json_escaped(to, cell.text());
  }
  *to++ = '"';
  return to;
}

// With its quotes.
std::string json_string(std::string_view text);

}  // namespace rowdiff
