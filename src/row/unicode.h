#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <string>
#include "base/buffer.h"

// Text in cells: UTF-8 as a rule, but any bytes may occur, and those that are not UTF-8 stand for themselves.
namespace rowdiff {

struct Character {
  std::int32_t code = 0;  // negative for a byte that is not UTF-8
  std::size_t size = 0;
};

constexpr bool is_ascii(char byte) { return (byte & 0x80) == 0; }
constexpr bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

// `text` is not empty.
Character first_character(std::string_view text);

bool is_space(std::int32_t code);
bool is_currency_sign(std::int32_t code);
bool is_utf8(std::string_view text);
std::size_t count_characters(std::string_view text);

// Without white space at either end, the no-break space included.
std::string_view trimmed(std::string_view text);

inline std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

// In normal form C. Text that is not UTF-8 comes back as it is.
std::string composed(std::string_view text);
std::string composed_and_folded(std::string_view text);

// Appends the full Unicode case folding, which is at most three times as long.
void append_folded(std::string_view text, Buffer& out);

// Whether `text` is `word`, which holds only lower-case ASCII letters, in any case.
inline bool is_word(std::string_view text, std::string_view word) {
  return std::ranges::equal(text, word, [](char one, char other) { return (one | 0x20) == other; });
}

}  // namespace rowdiff
