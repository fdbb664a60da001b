#pragma once

#include <string>
#include <string_view>

// The terminal's colours.
namespace rowdiff::ansi {

constexpr std::string_view kReset = "\x1b[0m";
constexpr std::string_view kBold = "\x1b[1m";
constexpr std::string_view kDim = "\x1b[2m";
constexpr std::string_view kReverse = "\x1b[7m";
constexpr std::string_view kNoReverse = "\x1b[27m";
constexpr std::string_view kRed = "\x1b[31m";
constexpr std::string_view kGreen = "\x1b[32m";
constexpr std::string_view kYellow = "\x1b[33m";
constexpr std::string_view kCyan = "\x1b[36m";

inline std::string painted(std::string_view text, std::string_view style, bool colour) {
  return colour ? std::string(style).append(text).append(kReset) : std::string(text);
}

}  // namespace rowdiff::ansi
