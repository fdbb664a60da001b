#pragma once

#include <charconv>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Small pieces of text that users read or type.
namespace rowdiff {

// 48210 is "48,210".
std::string grouped(std::uint64_t number);

// "1 row", "48,210 rows".
std::string counted(std::uint64_t number, std::string_view noun);

// "a, b, c", cut short with "and 7 more" where the list is long.
std::string listed(std::span<const std::string> items);

// Whether all of `text` is a number that fits.
template <class Number>
bool parse_whole(std::string_view text, Number& number) {
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  return failure == std::errc() && end == text.data() + text.size();
}

std::string ascii_lower(std::string_view text);
std::string_view without_outer_spaces(std::string_view text);

// `*` stands for any text; everything else for itself.
bool matches_pattern(std::string_view pattern, std::string_view text);

// The candidate that `word` most likely misspells, or nothing if none is close.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace rowdiff
