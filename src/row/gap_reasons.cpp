// The part of Examiner that explains a gap between two numbers or times.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "row/examiner.h"

namespace rowdiff {
namespace {

using Option = Remedy::Option;

struct TimeStep {
  std::chrono::nanoseconds size;
  std::string_view name;
};

constexpr std::array<TimeStep, 6> kTimeSteps = {{{std::chrono::microseconds(1), "1us"},
                                                 {std::chrono::milliseconds(1), "1ms"},
                                                 {std::chrono::milliseconds(10), "10ms"},
                                                 {std::chrono::seconds(1), "1s"},
                                                 {std::chrono::minutes(1), "1m"},
                                                 {std::chrono::days(1), "1d"}}};

// One zone for each widely used pair of offset and summer time.
const std::vector<std::pair<std::string_view, Zone>>& common_zones() {
  static const auto common = [] {
    std::vector<std::pair<std::string_view, Zone>> zones;
    for (const std::string_view name :
         {"Europe/Berlin", "Europe/London", "Europe/Helsinki", "America/New_York", "America/Chicago",
          "America/Denver", "America/Los_Angeles", "Australia/Sydney", "Pacific/Auckland"}) {
      if (const std::optional<Zone> zone = Zone::find(name)) {
        zones.emplace_back(name, *zone);
      }
    }
    return zones;
  }();
  return common;
}

std::int64_t last_significant_place(const Number& number) { return number.point - number.size(); }

// Whether `coarse` is `fine` rounded to the place where it ends.
bool is_rounding_of(const Number& coarse, const Number& fine) {
  std::int64_t place = coarse.last_place;
  // A column of fixed scale fills a rounded number up with zeros: 12.3500 for 12.3456.
  if (place <= last_significant_place(fine)) {
    place = last_significant_place(coarse);
    if (place >= 0 || place < last_significant_place(fine) + 2) {
      return false;
    }
  }
  return sign_of_sum({{fine, 1}, {coarse, -1}, {kOne, -5, place - 1}}) <= 0 &&
         sign_of_sum({{fine, -1}, {coarse, 1}, {kOne, -5, place - 1}}) <= 0;
}

// Whether `stored` is what a double makes of `number`, as 9007199254740992 is of 9007199254740993.
bool is_double_of(const Number& stored, const Number& number) {
  FloatDigits room_stored;
  FloatDigits room_number;
  return number.size() > safe_digits(Kind::float64) &&
         settle_float(stored, {.against = Kind::float64}, room_stored) ==
             settle_float(number, {.origin = Kind::float64}, room_number);
}

// The seconds in the last unit that `time` shows.
double precision_of(const Moment& time, bool has_days) {
  if (!time.fraction.empty()) {
    return std::pow(10.0, -static_cast<double>(time.fraction.size()));
  }
  if (has_days && time.clock == Moment::Clock::day) {
    return kSecondsPerDay;
  }
  return time.seconds % 60 == 0 ? 60 : 1;
}

std::string offset_name(std::int64_t seconds) {
  return fmt::format("{}{:02}:{:02}", seconds < 0 ? '-' : '+', std::abs(seconds) / 3600,
                     std::abs(seconds) / 60 % 60);
}

}  // namespace

Reason Examiner::rounding() {
  if (!values_.measurable_numbers()) {
    return Reason::none;
  }
  const Number& a = values_.a.number();
  const Number& b = values_.b.number();
  const double gap = std::abs(*finding_.gap);
  const double share = gap / std::abs(approximate_sum({{a.point < b.point ? b : a}}));
  const bool float_noise = (either_is(Kind::float32) && share < 0x1p-22) ||
                           (either_is(Kind::float64) && share < 0x1p-51) ||
                           (share < 0x1p-52 && (is_double_of(a, b) || is_double_of(b, a)));
  if (!float_noise && !is_rounding_of(a, b) && !is_rounding_of(b, a)) {
    return Reason::none;
  }
  if (float_noise) {
    offer_tolerance(Option::percent_tolerance, share * 100);
  } else {
    offer_tolerance(Option::tolerance, gap);
  }
  return Reason::rounding;
}

// The least of ..., 0.01, 0.05, 0.1, 0.5, ... that is enough, so that it holds beyond the sample too.
void Examiner::offer_tolerance(Option option, double size) {
  if (!std::isnormal(size)) {
    return;
  }
  const auto exponent = static_cast<std::int64_t>(std::floor(std::log10(size)));
  for (const Amount amount : {Amount{1, exponent}, Amount{5, exponent}, Amount{1, exponent + 1}}) {
    Tolerance tolerance;
    (option == Option::tolerance ? tolerance.absolute : tolerance.percent) = amount;
    if (values_.within(tolerance)) {
      const double number = approximate_sum({{kOne, amount.digits, amount.exponent}});
      finding_.remedies.push_back(
          {.option = option, .value = fmt::format("{}{}", number, option == Option::tolerance ? "" : "%")});
      return;
    }
  }
}

Reason Examiner::time_precision() {
  if (!values_.measurable_times()) {
    return Reason::none;
  }
  const bool has_days = values_.a.type() == Value::Type::moment;
  const double unit_a = precision_of(values_.time_a, has_days);
  const double unit_b = precision_of(values_.time_b, has_days);
  const double unit = std::max(unit_a, unit_b);
  // What the coarser side lost: it was cut off or rounded.
  const double lost = (unit_a > unit_b ? *finding_.gap : -*finding_.gap) * (values_.time_a.negative ? -1 : 1);
  if (unit_a == unit_b || lost >= unit || lost < (unit == kSecondsPerDay ? 0 : -0.500001 * unit)) {
    return Reason::none;
  }
  const auto* const step = std::ranges::find_if(
      kTimeSteps, [&](const TimeStep& one) { return values_.within({.time = one.size}); });
  if (step != kTimeSteps.end()) {
    finding_.remedies.push_back({.option = Option::time_tolerance, .value = std::string(step->name)});
  }
  return Reason::time_precision;
}

Reason Examiner::time_offset() {
  constexpr double kQuarterHour = 900;
  if (!values_.measurable_times() || values_.time_a.fraction != values_.time_b.fraction ||
      std::abs(*finding_.gap) >= kSecondsPerDay || std::fmod(*finding_.gap, kQuarterHour) != 0) {
    return Reason::none;
  }
  const Moment::Clock clock_a = values_.a.moment().clock;
  const Moment::Clock clock_b = values_.b.moment().clock;
  if (clock_b == Moment::Clock::wall && clock_a != Moment::Clock::day) {
    offer_zones(Side::b);
  }
  if (clock_a == Moment::Clock::wall && clock_b != Moment::Clock::day) {
    offer_zones(Side::a);
  }
  return Reason::time_offset;
}

// The zones in which the wall clock of `side` is the other side's instant.
void Examiner::offer_zones(Side side) {
  const Moment& wall = value(side).moment();
  const Moment instant = terms_.of(opposite(side)).zone.to_utc(value(opposite(side)).moment());
  const auto offer_zone = [&](std::string_view name, const Zone& zone) {
    if (zone.to_utc(wall) == instant) {
      finding_.remedies.push_back({.leniency = to_read_as(Target::moment),
                                   .option = Option::time_zone,
                                   .side = side,
                                   .value = std::string(name)});
    }
  };
  const std::int64_t offset = wall.seconds - instant.seconds;
  if (offset % 60 == 0 && std::abs(offset) < kSecondsPerDay) {
    offer_zone(offset_name(offset), Zone(static_cast<int>(offset)));
  }
  for (const auto& [name, zone] : common_zones()) {
    offer_zone(name, zone);
  }
}

}  // namespace rowdiff
