#include "row/unicode.h"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace rowdiff {
namespace {

std::string mapped_text(std::string_view text, int options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
                   static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, &std::free);
  if (size == UTF8PROC_ERROR_NOMEM) {
    throw std::bad_alloc();
  }
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

}  // namespace

Character first_character(std::string_view text) {
  if (is_ascii(text[0])) {
    return {.code = text[0], .size = 1};
  }
  std::int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return size < 0 ? Character{.code = -1, .size = 1}
                  : Character{.code = code, .size = static_cast<std::size_t>(size)};
}

bool is_space(std::int32_t code) {
  if (code < 0x80) {
    return code == ' ' || (code >= '\t' && code <= '\r');
  }
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

bool is_currency_sign(std::int32_t code) { return utf8proc_category(code) == UTF8PROC_CATEGORY_SC; }

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0) {
      return false;
    }
    text.remove_prefix(character.size);
  }
  return true;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) {
    text.remove_prefix(first_character(text).size);
  }
  return count;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty()) {
    const Character first = first_character(text);
    if (!is_space(first.code)) {
      break;
    }
    text.remove_prefix(first.size);
  }
  while (!text.empty()) {
    std::size_t size = 1;
    while (size < std::min<std::size_t>(text.size(), 4) && continues_character(text[text.size() - size])) {
      ++size;
    }
    const Character last = first_character(text.substr(text.size() - size));
    if (last.size != size || !is_space(last.code)) {
      break;
    }
    text.remove_suffix(size);
  }
  return text;
}

std::string composed(std::string_view text) { return mapped_text(text, UTF8PROC_COMPOSE); }

std::string composed_and_folded(std::string_view text) {
  return mapped_text(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE);
}

void append_folded(std::string_view text, Buffer& out) {
  constexpr std::size_t kMaxCodes = 4;
  char* to = out.room(text.size());
  while (!text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0x80) {
      *to++ = text[0] >= 'A' && text[0] <= 'Z' ? static_cast<char>(text[0] | 0x20) : text[0];
    } else {
      out.set_end(to);
      to = out.room(text.size() + (4 * kMaxCodes));
      std::array<std::int32_t, kMaxCodes> codes{};
      const utf8proc_ssize_t count =
          utf8proc_decompose_char(character.code, codes.data(), kMaxCodes, UTF8PROC_CASEFOLD, nullptr);
      for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
        to += utf8proc_encode_char(codes.at(i), reinterpret_cast<utf8proc_uint8_t*>(to));
      }
    }
    text.remove_prefix(character.size);
  }
  out.set_end(to);
}

}  // namespace rowdiff
