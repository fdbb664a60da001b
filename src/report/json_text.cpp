#include "report/json_text.h"

#include <utf8proc.h>

#include <algorithm>

#include "report/put.h"

namespace rowdiff {
namespace {

// Escapes the first byte of `text`, or copies its first character, and takes that off.
char* put_special(char* to, std::string_view& text) {
  constexpr std::string_view kNamed = "\"\\\n\r\t";
  constexpr std::string_view kNames = "\"\\nrt";
  const std::string_view byte = text.substr(0, 1);
  utf8proc_ssize_t size = 1;
  if (static_cast<unsigned char>(byte[0]) >= 0x80) {
    utf8proc_int32_t code = 0;
    size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    to = size > 0 ? std::copy_n(text.begin(), size, to) : put_hex(to, byte, "\\udc");
  } else if (const auto* named = std::ranges::find(kNamed, byte[0]); named != kNamed.end()) {
    *to++ = '\\';
    *to++ = kNames[static_cast<std::size_t>(named - kNamed.begin())];
  } else {
    to = put_hex(to, byte, "\\u00");
  }
  text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  return to;
}

}  // namespace

char* put_json_escaped(char* to, std::string_view text) {
  while (!text.empty()) {
    const char byte = text.front();
    if (static_cast<signed char>(byte) >= ' ' && byte != '"' && byte != '\\') {
      *to++ = byte;
      text.remove_prefix(1);
    } else {
      to = put_special(to, text);
    }
  }
  return to;
}

std::string json_string(std::string_view text) {
  std::string quoted((text.size() * kMostJsonBytesPerByte) + 2, '"');
  const char* const end = put_json_escaped(quoted.data() + 1, text);
  quoted.resize(static_cast<std::size_t>(end - quoted.data()) + 1);
  return quoted;
}

}  // namespace rowdiff
