#include "row/notation.h"

#include <fmt/format.h>

#include <vector>

#include "row/unicode.h"

namespace rowdiff {
namespace {

constexpr std::int32_t kMinusSign = 0x2212;
constexpr std::int32_t kApostrophe = 0x2019;

// What stands before and after the digits.
struct Ornaments {
  bool negative = false;
  bool understood = true;

  void read(std::string_view text, bool any_currency) {
    while (!text.empty()) {
      const auto [code, size] = first_character(text);
      text.remove_prefix(size);
      const bool minus = code == '-' || code == kMinusSign || code == '(' || code == ')';
      negative = negative || minus;
      understood = understood && (minus || any_currency || is_space(code) || is_currency_sign(code));
    }
  }
};

// With `group` in place of each space and apostrophe.
std::string with_group_marks(std::string_view digits, char group) {
  std::string marked;
  while (!digits.empty()) {
    const auto [code, size] = first_character(digits);
    marked += is_space(code) || code == '\'' || code == kApostrophe ? group : digits.front();
    digits.remove_prefix(size);
  }
  return marked;
}

}  // namespace

std::string decimal_of_bits(std::string_view digits, unsigned bits_per_digit) {
  constexpr std::uint64_t kLimb = 1'000'000'000;
  constexpr unsigned kBitsAtOnce = 24;
  std::vector<std::uint64_t> limbs{0};  // the lowest first
  while (!digits.empty()) {
    const std::string_view some = digits.substr(0, kBitsAtOnce / bits_per_digit);
    digits.remove_prefix(some.size());
    std::uint64_t carry = 0;
    for (const char digit : some) {
      carry = (carry << bits_per_digit) | (digit & ((1U << bits_per_digit) - 1));
    }
    for (std::uint64_t& limb : limbs) {
      carry += limb << (bits_per_digit * some.size());
      limb = carry % kLimb;
      carry /= kLimb;
    }
    if (carry != 0) {
      limbs.push_back(carry);
    }
  }
  return fmt::format("{}{:09}", limbs.back(), fmt::join(limbs.rbegin() + 1, limbs.rend(), ""));
}

bool is_in_bits(std::string_view text, std::string_view integer) {
  return !text.empty() && text.size() <= kMaxBits && text.find_first_not_of("01") == std::string_view::npos &&
         decimal_of_bits(text, 1) == integer;
}

bool is_formatted(std::string_view text, const Number& number, bool any_currency) {
  constexpr std::string_view kDigits = "0123456789";
  constexpr std::size_t kLongest = 100;
  const std::size_t first = text.size() > kLongest ? std::string_view::npos : text.find_first_of(kDigits);
  if (first == std::string_view::npos) {
    return false;
  }
  const std::size_t end = text.find_last_of(kDigits) + 1;
  Ornaments ornaments;
  ornaments.read(text.substr(0, first), any_currency);
  ornaments.read(text.substr(end), any_currency);
  for (const auto& [group, point] : {std::pair(',', '.'), {'.', ','}}) {
    const std::string marked = with_group_marks(text.substr(first, end - first), group);
    Buffer plain;
    if (ornaments.understood &&
        respell_number((ornaments.negative ? "-" : "") + marked, group, point, plain) &&
        read_number(plain.view(), false) == number) {
      return true;
    }
  }
  return false;
}

}  // namespace rowdiff
