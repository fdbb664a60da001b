#include "report/html/html.h"

#include <algorithm>
#include <stdexcept>

#include "report/glyph.h"

namespace rowdiff {

Html escaped(std::string_view text) {
  Html result;
  for (const char byte : printable(text)) {
    switch (byte) {
      case '&': result.markup += "&amp;"; break;
      case '<': result.markup += "&lt;"; break;
      case '>': result.markup += "&gt;"; break;
      case '"': result.markup += "&quot;"; break;
      case '\'': result.markup += "&#39;"; break;
      default: result.markup += byte;
    }
  }
  return result;
}

Html filled(const Asset& file, std::initializer_list<std::pair<std::string_view, const Html&>> slots) {
  Html result;
  std::string_view rest = file.text;
  for (std::size_t open = 0; (open = rest.find("{{")) != std::string_view::npos;) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view name = rest.substr(open + 2, close - open - 2);
    const auto* slot = std::ranges::find_if(slots, [&](const auto& one) { return one.first == name; });
    if (slot == slots.end()) {
      throw std::logic_error(fmt::format("nothing fills the slot \"{}\"", name));
    }
    result.markup.append(rest.substr(0, open)).append(slot->second.markup);
    rest.remove_prefix(close + 2);
  }
  result.markup += rest;
  return result;
}

}  // namespace rowdiff
