#include "row/duration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/words.h"
#include "row/number.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

constexpr std::string_view kNumberCharacters = "0123456789.";

struct Unit {
  std::string_view name;
  std::int64_t factor;
  std::int64_t shift;  // a unit is `factor` times ten to the `shift` nanoseconds
};

constexpr std::array<Unit, 9> kUnits = {{{"ns", 1, 0},
                                         {"us", 1, 3},
                                         {"µs", 1, 3},
                                         {"ms", 1, 6},
                                         {"s", 1, 9},
                                         {"m", 60, 9},
                                         {"min", 60, 9},
                                         {"h", 3600, 9},
                                         {"d", 86'400, 9}}};

std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view start = text.substr(0, end);
  text.remove_prefix(start.size());
  return start;
}

// Nothing unless it is a whole number that fits.
std::optional<std::int64_t> in_nanoseconds(const Number& number, const Unit& unit) {
  if (number.size() > 13) {
    return std::nullopt;
  }
  std::int64_t value = 0;
  for (std::int64_t i = 0; i < number.size(); ++i) {
    value = (value * 10) + number.digit(i);
  }
  value *= unit.factor;
  std::int64_t shift = number.point - number.size() + unit.shift;
  for (; shift < 0 && value % 10 == 0; ++shift) {
    value /= 10;
  }
  for (; shift > 0; --shift) {
    if (__builtin_mul_overflow(value, 10, &value)) {
      return std::nullopt;
    }
  }
  return shift == 0 ? std::optional(value) : std::nullopt;
}

}  // namespace

std::chrono::nanoseconds parse_duration(std::string_view option, std::string_view text) {
  std::string_view rest = text;
  std::int64_t total = 0;
  do {
    const std::string_view digits = take_until(rest, rest.find_first_not_of(kNumberCharacters));
    const std::string_view name =
        digits == text ? "s" : without_outer_spaces(take_until(rest, rest.find_first_of(kNumberCharacters)));
    const std::optional<Number> number = read_number(digits, true);
    const auto* const unit = std::ranges::find(kUnits, name, &Unit::name);
    if (!number || unit == kUnits.end()) {
      throw Error(fmt::format("{}: \"{}\" is not a duration", option, text),
                  "write a number and a unit, such as 250ms, 30s, 5m, 1.5h or 2d");
    }
    const std::optional<std::int64_t> part = in_nanoseconds(*number, *unit);
    if (!part || __builtin_add_overflow(total, *part, &total)) {
      throw Error(fmt::format("{}: \"{}\" is too long or too fine", option, text),
                  "a duration is a whole number of nanoseconds, of up to 13 digits and 290 years");
    }
  } while (!rest.empty());
  return std::chrono::nanoseconds(total);
}

}  // namespace rowdiff
