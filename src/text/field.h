#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "text/dialect.h"

// The grammar of delimited text, one field at a time. The vector scanner takes the regular records and
// must agree with it; everything else comes here.
namespace rowdiff {

enum class FieldForm : std::uint8_t {
  bare,     // the bytes are the value
  quoted,   // the value is what lies between the quotes
  encoded,  // with doubled quotes or backslash escapes
  unclosed,
  text_after_quote,
};

struct Field {
  std::string_view raw;  // with its quotes
  FieldForm form = FieldForm::bare;

  bool broken() const { return form >= FieldForm::unclosed; }
  bool has_quotes(const TextDialect& dialect) const { return form != FieldForm::bare && !dialect.escaped; }
};

inline bool is_line_end(char byte, const TextDialect& dialect) {
  return byte == '\n' || (byte == '\r' && dialect.cr_ends_lines);
}

// The start of the next line, given a line end in padded text.
inline const char* after_line_end(const char* at) { return at + (std::memcmp(at, "\r\n", 2) == 0 ? 2 : 1); }

// The start of the next field, given a delimiter before `end`.
inline const char* after_delimiter(const char* at, const char* end, const TextDialect& dialect) {
  return at + (dialect.space_after_delimiter && at + 1 < end && at[1] == ' ' ? 2 : 1);
}

// The field that starts at `at` and ends before a delimiter, a line end or `end`. The text is padded.
Field parse_field(const char* at, const char* end, const TextDialect& dialect);

// Writes the value, which is never longer than the field, into padded room, and returns its end.
char* decode_field(const Field& field, const TextDialect& dialect, char* to);

// Collects the fields of the record at `at` and returns its line end. Returns `end` for a record that has
// none yet, and stops at a broken field, which is then the last.
const char* parse_record(const char* at, const char* end, const TextDialect& dialect,
                         std::vector<Field>& fields);

}  // namespace rowdiff
