#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include "row/unicode.h"

// How the characters of untrusted text look to a reader.
namespace rowdiff {

// One character, or one byte that is not UTF-8.
struct Glyph {
  std::int32_t code = 0;   // as in Character
  std::uint8_t size = 1;   // in bytes
  std::uint8_t width = 1;  // in terminal columns; of its escape, if it needs one
  // False where it has to be escaped, because it acts on the display, is blank or looks like something else.
  bool visible = true;
};

inline bool is_printable_ascii(char byte) { return byte >= ' ' && byte <= '~'; }

Glyph decode_glyph(std::string_view text);

// The text is not empty.
inline Glyph first_glyph(std::string_view text) {
  return is_printable_ascii(text.front()) ? Glyph{.code = text.front()} : decode_glyph(text);
}
Glyph last_glyph(std::string_view text);

// For the first glyph of `text`: \n, \t, \r, \x1b, \u00a0 or \U000e0001, and \xe9 if it is not UTF-8.
std::string escape_first(std::string_view text);

// With every glyph escaped that is not visible, so that it is safe on a terminal.
std::string printable(std::string_view text);

// In terminal columns, once it is made printable.
std::size_t display_width(std::string_view text);

}  // namespace rowdiff
