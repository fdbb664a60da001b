#include "report/csv_field.h"

#include <charconv>
#include "row/number.h"

namespace rowdiff {
namespace {

bool is_signed_number(std::string_view text) {
  // from_chars would also take a second sign, "inf" and "nan", which a spreadsheet reads as a formula.
  if (text.size() < 2 || (text[0] != '-' && text[0] != '+') || (text[1] != '.' && !is_digit(text[1]))) {
    return false;
  }
  const char* const end = text.data() + text.size();
  double value = 0;
  return std::from_chars(text.data() + 1, end, value).ptr == end;
}

}  // namespace

std::string CsvFields::field(std::string_view text) const {
  Buffer padded;
  padded.append(text);
  Buffer field;
  field.set_end(put(field.room((2 * text.size()) + kOverhead), Cell::of(padded.view())));
  return std::string(field.view());
}

char* CsvFields::put_with_care(char* to, std::string_view text, bool quoted) const {
  if (text.empty()) {
    return rowdiff::put(to, R"("")");
  }
  if (quoted) {
    *to++ = '"';
  }
  if (!verbatim_ && starts_like_formula(text.front()) && !is_signed_number(text)) {
    *to++ = '\'';
  }
  if (copy_if_plain(to, text, [](ByteVector bytes) { return bytes == '"'; })) {
    to += text.size();
  } else {
    for (const char byte : text) {
      to[0] = byte;
      to[1] = '"';
      to += byte == '"' ? 2 : 1;
    }
  }
  if (quoted) {
    *to++ = '"';
  }
  return to;
}

}  // namespace rowdiff
