#include "row/spelling.h"

#include <fmt/compile.h>

#include <charconv>
#include <chrono>

namespace rowdiff {
namespace {

constexpr std::int64_t kMostDigits = 131'072;  // on either side of the point
constexpr std::size_t kLongestShortPart = 48;  // of a float, or a moment without its fraction

constexpr std::int64_t floor_divide(std::int64_t number, std::int64_t divisor) {
  return (number / divisor) - (number % divisor < 0 ? 1 : 0);
}

char* put_two_digits(char* to, std::int64_t number) {
  *to++ = static_cast<char>('0' + (number / 10));
  *to++ = static_cast<char>('0' + (number % 10));
  return to;
}

// At least two digits.
char* put_digits(char* to, std::int64_t number) {
  return number < 100 ? put_two_digits(to, number) : std::to_chars(to, to + 20, number).ptr;
}

void append_clock(std::int64_t seconds, std::string_view fraction, Buffer& out) {
  char* to = put_digits(out.room(kLongestShortPart), seconds / 3600);
  *to++ = ':';
  to = put_two_digits(to, seconds / 60 % 60);
  *to++ = ':';
  out.set_end(put_two_digits(to, seconds % 60));
  if (!fraction.empty()) {
    out.push_back('.');
    out.append(fraction);
  }
}

struct CalendarDay {
  std::int64_t year = 0;  // 0 is 1 BC, except in a zero date
  std::int64_t month = 0;
  std::int64_t day = 0;
};

CalendarDay day_of(std::int64_t days, Moment::Rank rank) {
  if (rank == Moment::Rank::zero_date) {
    return {.year = days / 32 / 13, .month = days / 32 % 13, .day = days % 32};
  }
  constexpr std::int64_t kDaysIn400Years = 146'097;
  const std::int64_t cycles = floor_divide(days, kDaysIn400Years);
  const std::chrono::year_month_day date(
      std::chrono::sys_days(std::chrono::days(days - (cycles * kDaysIn400Years))));
  return {.year = static_cast<int>(date.year()) + (400 * cycles),
          .month = static_cast<unsigned>(date.month()),
          .day = static_cast<unsigned>(date.day())};
}

template <class Float>
bool append_nearest(const Number& number, Buffer& out) {
  const std::size_t start = out.size();
  out.append(number.negative ? "-0" : "0");
  out.append(number.head);
  out.append(number.tail);
  out.set_end(fmt::format_to(out.room(kLongestShortPart), FMT_COMPILE("e{}"), number.point - number.size()));
  Float value = 0;
  const bool in_range = std::from_chars(out.data() + start, out.end(), value).ec == std::errc();
  out.resize(start);
  if (in_range) {
    out.set_end(fmt::format_to(out.room(kLongestShortPart), FMT_COMPILE("{}"), value));
  }
  return in_range;
}

}  // namespace

bool append_plain(const Number& number, Buffer& out) {
  const std::int64_t decimals = std::max<std::int64_t>(number.size() - number.point, 0);
  if (number.point > kMostDigits || decimals > kMostDigits) {
    return false;
  }
  const std::int64_t first = std::min<std::int64_t>(number.point - 1, 0);
  const std::int64_t end = number.point + decimals;
  char* to = out.room(static_cast<std::size_t>(end - first) + 2);
  if (number.negative) {
    *to++ = '-';
  }
  for (std::int64_t i = first; i < end; ++i) {
    if (i == number.point) {
      *to++ = '.';
    }
    *to++ = static_cast<char>('0' + number.digit(i));
  }
  out.set_end(to);
  return true;
}

bool append_nearest_float(const Number& number, Kind kind, Buffer& out) {
  return kind == Kind::float32 ? append_nearest<float>(number, out) : append_nearest<double>(number, out);
}

void append_moment(const Moment& moment, Moment::Clock clock, Buffer& out) {
  if (moment.rank == Moment::Rank::infinity || moment.rank == Moment::Rank::minus_infinity) {
    out.append(moment.rank == Moment::Rank::infinity ? "infinity" : "-infinity");
    return;
  }
  const std::int64_t days = floor_divide(moment.seconds, kSecondsPerDay);
  const CalendarDay day = day_of(days, moment.rank);
  const bool before_christ = moment.regular() && day.year < 1;
  const std::int64_t year = before_christ ? 1 - day.year : day.year;
  char* to = put_two_digits(put_digits(out.room(kLongestShortPart), year / 100), year % 100);
  *to++ = '-';
  to = put_two_digits(to, day.month);
  *to++ = '-';
  out.set_end(put_two_digits(to, day.day));
  if (clock != Moment::Clock::day) {
    out.push_back(' ');
    append_clock(moment.seconds - (days * kSecondsPerDay), moment.fraction, out);
    out.append(clock == Moment::Clock::utc && moment.regular() ? "+00" : "");
  }
  out.append(before_christ ? " BC" : "");
}

void append_span(const Moment& span, Buffer& out) {
  out.append(span.negative ? "-" : "");
  append_clock(span.seconds, span.fraction, out);
}

}  // namespace rowdiff
