#pragma once

#include <string>
#include <string_view>

#include "row/number.h"

namespace rowdiff {

// Numbers in notations that no rule reads, so that a difference can be put down to them.

// Bit strings are integers, and making the digits of one takes quadratic time.
constexpr std::size_t kMaxBits = 100'000;

// The decimal digits of an integer that is given `bits_per_digit` at a time, the highest first, in the low
// bits of each byte.
std::string decimal_of_bits(std::string_view digits, unsigned bits_per_digit);

// Whether `text` is `integer` in base two.
bool is_in_bits(std::string_view text, std::string_view integer);

// Whether `text` is `number` as it is formatted for people: $1,234.50, 1 234,50, (3.25) or 3.25-.
// With `any_currency`, letters around it count as a currency's sign.
bool is_formatted(std::string_view text, const Number& number, bool any_currency);

}  // namespace rowdiff
