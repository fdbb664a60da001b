#include "row/number.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "row/unicode.h"

namespace rowdiff {
namespace {

constexpr std::size_t kMaxExponentDigits = 15;
// The exact value of a double has at most 767 digits.
constexpr std::int64_t kMaxFloatDigits = 800;

std::string_view take_digits(std::string_view& text) {
  std::size_t size = 0;
  while (size < text.size() && is_digit(text[size])) {
    ++size;
  }
  const std::string_view digits = text.substr(0, size);
  text.remove_prefix(size);
  return digits;
}

// True for a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
  return negative;
}

std::int64_t drop_leading_zeros(std::string_view& digits) {
  const std::int64_t before = std::ssize(digits);
  while (digits.starts_with('0')) {
    digits.remove_prefix(1);
  }
  return before - std::ssize(digits);
}

void drop_trailing_zeros(std::string_view& digits) {
  while (digits.ends_with('0')) {
    digits.remove_suffix(1);
  }
}

std::optional<Number> read_special(std::string_view word, bool negative) {
  if (is_word(word, "inf") || is_word(word, "infinity")) {
    return Number{.rank = negative ? Number::Rank::minus_infinity : Number::Rank::infinity};
  }
  return is_word(word, "nan") ? std::optional(Number{.rank = Number::Rank::nan}) : std::nullopt;
}

std::optional<std::int64_t> read_exponent(std::string_view text) {
  if (text[0] != 'e' && text[0] != 'E') {
    return std::nullopt;
  }
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || digits.size() > kMaxExponentDigits || !text.empty()) {
    return std::nullopt;
  }
  std::int64_t exponent = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), exponent);
  return negative ? -exponent : exponent;
}

struct LeadingSum {
  std::int64_t digits = 0;
  std::int64_t place = 0;
};

// Adds from the highest place down until the sum reaches `enough`, skipping places where nothing happens.
LeadingSum leading_sum(std::initializer_list<Term> terms, std::int64_t enough) {
  constexpr std::int64_t kNone = std::numeric_limits<std::int64_t>::min();
  LeadingSum sum{.place = std::numeric_limits<std::int64_t>::max()};
  while (std::abs(sum.digits) < enough) {
    std::int64_t next = kNone;
    for (const Term& term : terms) {
      const std::int64_t top = term.number.point + term.shift;
      if (term.number.size() > 0 && top - term.number.size() < sum.place) {
        next = std::max(next, std::min(top, sum.place) - 1);
      }
    }
    if (next == kNone) {
      break;
    }
    sum.place = sum.digits == 0 ? next : sum.place - 1;
    sum.digits *= 10;
    for (const Term& term : terms) {
      const int digit = term.number.digit(term.number.point + term.shift - 1 - sum.place);
      sum.digits += term.weight * (term.number.negative ? -digit : digit);
    }
  }
  return sum;
}

template <class Float>
std::optional<double> nearest_float(const Number& number, FloatDigits& room) {
  char* end = std::ranges::copy(number.tail, std::ranges::copy(number.head, room.data()).out).out;
  *end++ = 'e';
  end = std::to_chars(end, room.data() + room.size(), number.point - number.size()).ptr;
  Float value = 0;
  if (std::from_chars(room.data(), end, value).ec != std::errc()) {
    return std::nullopt;
  }
  return number.negative ? -value : value;
}

template <class... Precision>
Number printed(FloatDigits& room, auto value, Precision... precision) {
  const char* const end = std::to_chars(room.data(), room.data() + room.size(), value,
                                        std::chars_format::scientific, precision...)
                              .ptr;
  return read_number({room.data(), end}, false).value_or(Number{});
}

Number shortest(double value, bool narrow, FloatDigits& room) {
  if (narrow && std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value) {
    return printed(room, static_cast<float>(value));
  }
  return printed(room, value);
}

Number rounded(double value, std::int64_t digits, FloatDigits& room) {
  return printed(room, value, static_cast<int>(std::min(digits, kMaxFloatDigits) - 1));
}

}  // namespace

Number Number::fraction(std::string_view digits) {
  const std::int64_t zeros = drop_leading_zeros(digits);
  return {.head = digits, .point = -zeros};
}

bool Number::operator==(const Number& other) const {
  if (rank != other.rank || negative != other.negative || point != other.point || size() != other.size()) {
    return false;
  }
  for (std::int64_t i = 0; i < size(); ++i) {
    if (digit(i) != other.digit(i)) {
      return false;
    }
  }
  return true;
}

std::optional<Number> read_number(std::string_view text, bool leading_zeros) {
  Number number;
  const bool negative = take_sign(text);
  const std::string_view unsigned_text = text;
  number.head = take_digits(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.tail = take_digits(text);
  }
  if (number.size() == 0) {
    return read_special(unsigned_text, negative);
  }
  const std::optional<std::int64_t> exponent = text.empty() ? 0 : read_exponent(text);
  if (!exponent || (!leading_zeros && number.head.size() > 1 && number.head[0] == '0')) {
    return std::nullopt;
  }
  number.last_place = *exponent - std::ssize(number.tail);
  drop_leading_zeros(number.head);
  drop_trailing_zeros(number.tail);
  number.point = *exponent + std::ssize(number.head);
  if (number.head.empty()) {
    number.point -= drop_leading_zeros(number.tail);
  } else if (number.tail.empty()) {
    drop_trailing_zeros(number.head);
  }
  number.point = number.size() == 0 ? 0 : number.point;
  number.negative = negative && number.size() > 0;
  return number;
}

bool is_plain_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return text == "0" || (!digits.empty() && digits[0] != '0' && std::ranges::all_of(digits, is_digit));
}

bool respell_number(std::string_view text, char group, char decimal_mark, Buffer& out) {
  out.clear();
  if (take_sign(text)) {
    out.push_back('-');
  }
  const std::string_view first = take_digits(text);
  out.append(first);
  while (text.starts_with(group)) {
    text.remove_prefix(1);
    const std::string_view digits = take_digits(text);
    if (first.empty() || first.size() > 3 || first[0] == '0' || digits.size() != 3) {
      return false;
    }
    out.append(digits);
  }
  if (text.starts_with(decimal_mark)) {
    text.remove_prefix(1);
    out.push_back('.');
  } else if (text.starts_with('-') || text.starts_with('+')) {
    return false;
  }
  out.append(text);
  return true;
}

int sign_of_sum(std::initializer_list<Term> terms) {
  // What the lower places can still add is less than the sum of the weights.
  std::int64_t weights = 1;
  for (const Term& term : terms) {
    weights += std::abs(term.weight);
  }
  return static_cast<int>(std::clamp<std::int64_t>(leading_sum(terms, weights).digits, -1, 1));
}

double approximate_sum(std::initializer_list<Term> terms) {
  const LeadingSum sum = leading_sum(terms, 100'000'000'000'000'000);
  std::array<char, 48> text{};
  const char* const end = fmt::format_to(text.data(), "{}e{}", sum.digits, sum.digits == 0 ? 0 : sum.place);
  double value = sum.place > 0 ? std::copysign(HUGE_VAL, sum.digits) : 0;  // stays if out of range
  std::from_chars(text.data(), end, value);
  return value;
}

Number settle_float(const Number& number, const FloatContext& context, FloatDigits& room) {
  const bool from_float = is_float(context.origin);
  if ((!from_float && (!is_float(context.against) || context.origin == Kind::integer)) ||
      number.size() == 0 || number.size() > kMaxFloatDigits) {
    return number;
  }
  const bool narrow = context.origin == Kind::float32 || context.against == Kind::float32;
  const bool exact = number.point <= context.integer_digits && number.whole();
  const std::int64_t safe = safe_digits(narrow ? Kind::float32 : Kind::float64);
  const bool survives = number.size() <= safe && std::abs(number.point) < (narrow ? 30 : 300);
  if (exact ? !from_float || number.point <= safe : survives) {
    return number;
  }
  const std::optional<double> value = narrow && context.origin != Kind::float64
                                          ? nearest_float<float>(number, room)
                                          : nearest_float<double>(number, room);
  if (!value) {
    return number;
  }
  if (exact) {
    return rounded(*value, number.point + 1, room);
  }
  if (!from_float) {
    const std::int64_t digits =
        context.origin == Kind::decimal ? kMaxFloatDigits : number.point - number.last_place;
    // The first test follows from the second, and is much cheaper than printing every digit.
    if (number != rounded(*value, number.size(), room) || number != rounded(*value, digits, room)) {
      return number;
    }
  }
  return shortest(*value, narrow, room);
}

}  // namespace rowdiff
