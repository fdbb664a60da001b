#include "job/toml_writing.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "base/words.h"
#include "report/glyph.h"
#include "report/json_text.h"
#include "row/unicode.h"

namespace rowdiff {

std::string as_utf8(std::string_view text) { return is_utf8(text) ? std::string(text) : printable(text); }

std::string unique_name(const std::string& name, std::set<std::string>& taken) {
  std::string unique = as_utf8(name);
  for (int number = 2; !taken.insert(unique).second; ++number) {
    unique = fmt::format("{}#{}", as_utf8(name), number);
  }
  return unique;
}

// JSON's escapes are TOML's, but for DEL.
std::string toml_string(std::string_view text) {
  return replaced(json_string(as_utf8(text)), "\x7f", "\\u007f");
}

std::string toml_key(std::string_view text) {
  const bool bare = !text.empty() && ascii_lower(text).find_first_not_of(
                                         "abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
  return bare ? std::string(text) : toml_string(text);
}

std::string toml_array(std::span<const std::string> texts) {
  std::string items;
  for (const std::string& text : texts) {
    items += (items.empty() ? "" : ", ") + toml_string(text);
  }
  return '[' + items + ']';
}

}  // namespace rowdiff
