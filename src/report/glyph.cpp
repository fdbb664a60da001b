#include "report/glyph.h"

#include <fmt/core.h>
#include <utf8proc.h>

namespace rowdiff {
namespace {

bool is_visible(std::int32_t code, const utf8proc_property_t& property) {
  // A separate accent looks just like the composed letter, and the empty braille pattern like a space.
  if ((code >= 0x300 && code <= 0x36f) || code == 0x3099 || code == 0x309a || code == 0x2800) {
    return false;
  }
  switch (property.category) {
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return false;
    case UTF8PROC_CATEGORY_ZS: return code == ' ';
    default: return property.ignorable == 0;
  }
}

std::string escape(std::int32_t code, char first_byte) {
  switch (code) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: break;
  }
  if (code < 0x80) {
    return fmt::format("\\x{:02x}", static_cast<unsigned char>(first_byte));
  }
  return code <= 0xffff ? fmt::format("\\u{:04x}", code) : fmt::format("\\U{:08x}", code);
}

}  // namespace

Glyph decode_glyph(std::string_view text) {
  const Character character = first_character(text);
  Glyph glyph{.code = character.code, .size = static_cast<std::uint8_t>(character.size)};
  if (glyph.code >= 0) {
    const utf8proc_property_t& property = *utf8proc_get_property(glyph.code);
    if (is_visible(glyph.code, property)) {
      glyph.width = property.charwidth;
      return glyph;
    }
  }
  glyph.visible = false;
  glyph.width = static_cast<std::uint8_t>(escape(glyph.code, text.front()).size());
  return glyph;
}

Glyph last_glyph(std::string_view text) {
  constexpr std::size_t kLongest = 4;
  std::size_t size = 1;
  while (size < kLongest && size < text.size() && continues_character(text[text.size() - size])) {
    ++size;
  }
  const Glyph glyph = first_glyph(text.substr(text.size() - size));
  return glyph.size == size ? glyph : first_glyph(text.substr(text.size() - 1));
}

std::string escape_first(std::string_view text) { return escape(first_glyph(text).code, text.front()); }

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    if (glyph.visible) {
      shown += text.substr(0, glyph.size);
    } else {
      shown += escape_first(text);
    }
    text.remove_prefix(glyph.size);
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    width += glyph.width;
    text.remove_prefix(glyph.size);
  }
  return width;
}

}  // namespace rowdiff
