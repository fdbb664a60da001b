#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "row/schema.h"

namespace rowdiff {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }

// An exact number of any size, 0.DIGITS times ten to the `point`. It points into the text it was read from.
struct Number {
  enum class Rank : std::uint8_t { minus_infinity, finite, infinity, nan };

  // The digits, without zeros at either end, in two pieces because a decimal point may lie between them.
  std::string_view head;
  std::string_view tail;
  std::int64_t point = 0;
  std::int64_t last_place = 0;  // the power of ten of the last digit that was written
  Rank rank = Rank::finite;
  bool negative = false;  // never for zero

  // The number 0.`digits`; they do not end in zero.
  static Number fraction(std::string_view digits);

  bool finite() const { return rank == Rank::finite; }
  std::int64_t size() const { return std::ssize(head) + std::ssize(tail); }
  bool whole() const { return size() <= point; }
  // Zero outside the digits.
  int digit(std::int64_t index) const {
    const auto at = static_cast<std::size_t>(index);
    if (at < head.size()) {
      return head[at] - '0';
    }
    return at - head.size() < tail.size() ? tail[at - head.size()] - '0' : 0;
  }

  bool operator==(const Number& other) const;
};

inline constexpr Number kOne{.head = "1", .point = 1};

// Reads 12, -0.50, .5, 1E3, NaN and Infinity. An exponent has at most 15 digits.
std::optional<Number> read_number(std::string_view text, bool leading_zeros);

// Whether `text` is 0|-?[1-9][0-9]*.
bool is_plain_integer(std::string_view text);

// Rewrites 1.234,50 as 1234.50. False unless the `group` marks stand between groups of three digits.
bool respell_number(std::string_view text, char group, char decimal_mark, Buffer& out);

// `weight` times `number` times ten to the `shift`. The number is finite, and weights stay below 10^15.
struct Term {
  const Number& number;
  std::int64_t weight = 1;
  std::int64_t shift = 0;
};

// Exact, in time that grows with the digits written and not with the exponents.
int sign_of_sum(std::initializer_list<Term> terms);
// Right to 15 digits, where a double can hold it.
double approximate_sum(std::initializer_list<Term> terms);

constexpr bool is_float(Kind kind) { return kind == Kind::float32 || kind == Kind::float64; }

// A decimal of so many digits comes back unchanged from a float of this kind.
constexpr std::int64_t safe_digits(Kind kind) { return kind == Kind::float32 ? 6 : 15; }

// Where a number comes from and what it is held against.
struct FloatContext {
  Kind origin = Kind::text;
  Kind against = Kind::text;
  // Integers of up to this many digits may be among the partners, and they equal only a float's exact value.
  std::int64_t integer_digits = 0;
};

// Room for the exact value of any double.
using FloatDigits = std::array<char, 832>;

// One spelling for a float and for every number that counts as equal to it: its shortest decimal, or its
// exact value against integers. Any other number comes back as it is. The result may point into `room`.
Number settle_float(const Number& number, const FloatContext& context, FloatDigits& room);

}  // namespace rowdiff
