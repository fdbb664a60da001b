#pragma once

#include <string>
#include <string_view>

#include "report/put.h"
#include "row/cell.h"

namespace rowdiff {

// Writes CSV fields: NULL bare, the empty string as "", and quotes only where they are needed. Unless it is
// verbatim, what a spreadsheet would run as a formula gets a leading '.
class CsvFields {
 public:
  // A field takes at most twice the bytes of its cell, and this many more with its separator.
  static constexpr std::size_t kOverhead = 4;

  explicit CsvFields(bool verbatim) : verbatim_(verbatim) {}

  // The cell is padded.
  char* put(char* to, const Cell& cell) const {
    if (cell.null()) {
      return to;
    }
    if (cell.tag == Tag::blob) {
      return put_hex(to, cell.text());
    }
    const auto needs_quotes = [](ByteVector bytes) {
      return (bytes == ',') | (bytes == '"') | (bytes == '\n') | (bytes == '\r');
    };
    const bool quoted = cell.size == 0 || !copy_if_plain(to, cell.text(), needs_quotes);
    if (!quoted && !starts_like_formula(cell.data[0])) [[likely]] {
      return to + cell.size;
    }
    return put_with_care(to, cell.text(), quoted);
  }

  std::string field(std::string_view text) const;
  // The text of a field that was read back, without the ' that guarded it.
  static std::string_view unguarded(std::string_view text) {
    return text.substr(text.size() > 1 && text[0] == '\'' && starts_like_formula(text[1]) ? 1 : 0);
  }

 private:
  static bool starts_like_formula(char first) {
    static constexpr auto kStarts = [] {
      std::array<bool, 256> starts{};
      for (const char start : std::string_view("=+-@\t\r'")) {
        starts[static_cast<unsigned char>(start)] = true;
      }
      return starts;
    }();
    return kStarts[static_cast<unsigned char>(first)];
  }

  char* put_with_care(char* to, std::string_view text, bool quoted) const;

  bool verbatim_;
};

}  // namespace rowdiff
