#pragma once

#include <fmt/core.h>

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "report/html/asset.h"

// Markup is put together so that text can only get in escaped.
namespace rowdiff {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  std::size_t size() const { return markup.size(); }
};

// Safe in an element and in a quoted attribute. Characters that would not be seen are spelled out.
Html escaped(std::string_view text);

inline std::string markup_of(const Html& part) { return part.markup; }
inline std::string markup_of(std::string_view text) { return escaped(text).markup; }
inline std::string markup_of(std::integral auto number) { return std::to_string(number); }
inline std::string markup_of(std::floating_point auto number) { return fmt::format("{:.2f}", number); }

// Fills each {} with a part: Html as it is, a number, or text, escaped.
template <class... Parts>
Html html(fmt::format_string<decltype(markup_of(std::declval<Parts>()))...> pattern, const Parts&... parts) {
  return {fmt::format(pattern, markup_of(parts)...)};
}

// Fills each {{name}} of a file. What is filled in is not searched for names.
Html filled(const Asset& file, std::initializer_list<std::pair<std::string_view, const Html&>> slots);

}  // namespace rowdiff
