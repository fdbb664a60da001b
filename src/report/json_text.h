#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// JSON strings that lose nothing: a byte that is not UTF-8 becomes \udcXX.
namespace rowdiff {

constexpr std::size_t kMostJsonBytesPerByte = 6;

// Writes what stands between the quotes and returns its end.
char* put_json_escaped(char* to, std::string_view text);

// With its quotes.
std::string json_string(std::string_view text);

}  // namespace rowdiff
