#include "row/moment.h"

#include <array>
#include <chrono>

#include "base/bytes.h"
#include "row/number.h"
#include "row/unicode.h"

namespace rowdiff {
namespace {

constexpr int kMissing = -1;

bool take(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  text.remove_prefix(found ? 1 : 0);
  return found;
}

// A number of `least` to `most` digits, or `kMissing`.
int take_number(std::string_view& text, std::size_t least, std::size_t most) {
  int value = 0;
  std::size_t size = 0;
  for (; size < most && size < text.size() && is_digit(text[size]); ++size) {
    value = (value * 10) + (text[size] - '0');
  }
  text.remove_prefix(size);
  return size < least ? kMissing : value;
}

int take_month_name(std::string_view& text) {
  static constexpr std::array<std::string_view, 12> kNames = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const std::string_view word = text.substr(0, text.substr(0, 10).find_first_of(" -"));
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    if (is_word(word, kNames.at(i)) || is_word(word, kNames.at(i).substr(0, 3))) {
      text.remove_prefix(word.size());
      return static_cast<int>(i + 1);
    }
  }
  return kMissing;
}

struct Day {
  int year = kMissing;
  int month = kMissing;
  int day = kMissing;
};

Day take_day(std::string_view& text) {
  const std::size_t size = text.size();
  const int first = take_number(text, 1, 8);
  const std::size_t digits = size - text.size();
  if (digits == 8) {
    return first < 1000'00'00 ? Day{}
                              : Day{.year = first / 10'000, .month = first / 100 % 100, .day = first % 100};
  }
  if (digits == 0 || text.empty()) {
    return {};
  }
  const char mark = text[0];
  text.remove_prefix(1);
  if (digits >= 4 && (mark == '-' || mark == '/')) {
    const int month = take_number(text, 1, 2);
    return take(text, mark) ? Day{.year = first, .month = month, .day = take_number(text, 1, 2)} : Day{};
  }
  if (digits <= 2 && (mark == '.' || mark == ' ' || mark == '-')) {
    const int month = mark == '.' ? take_number(text, 1, 2) : take_month_name(text);
    return take(text, mark) ? Day{.year = take_number(text, 4, 4), .month = month, .day = first} : Day{};
  }
  return {};
}

// What follows the hours: MM[:SS[.F]], or MM[SS[.F]] without `colons`.
bool take_minutes(std::string_view& text, bool colons, Moment& moment) {
  const int minutes = take_number(text, 2, 2);
  int seconds = 0;
  if (colons ? take(text, ':') : !text.empty() && is_digit(text[0])) {
    seconds = take_number(text, 2, 2);
    if (text.size() > 1 && is_digit(text[1]) && (take(text, '.') || take(text, ','))) {
      moment.fraction = take_fraction(text);
    }
  }
  moment.seconds += (minutes * 60) + seconds;
  return minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
}

bool take_time_of_day(std::string_view& text, Moment& moment) {
  const bool marked = take(text, 'T') || take(text, 't');
  if (!marked && !take(text, ' ')) {
    return false;
  }
  const int hours = take_number(text, 1, 2);
  const bool colons = take(text, ':');
  moment.clock = Moment::Clock::wall;
  moment.seconds = hours * std::int64_t{3600};
  return hours != kMissing && (colons || marked) && take_minutes(text, colons, moment) &&
         (hours < 24 || (moment.seconds == kSecondsPerDay && moment.fraction.empty()));
}

// Adds the offset in `rest`, if there is one.
bool apply_offset(std::string_view rest, Moment& moment) {
  if (rest.empty()) {
    return true;
  }
  take(rest, ' ');
  const std::optional<int> offset = read_offset(rest);
  moment.seconds -= offset.value_or(0);
  moment.clock = Moment::Clock::utc;
  return offset.has_value();
}

// `year` counts as astronomers do: 0 is 1 BC.
std::optional<std::int64_t> days_since_1970(int year, int month, int day) {
  // The calendar repeats every 400 years, and std::chrono ends at the year 32767.
  const std::chrono::year_month_day date(std::chrono::year(year % 400),
                                         std::chrono::month(static_cast<unsigned>(month)),
                                         std::chrono::day(static_cast<unsigned>(day)));
  if (!date.ok()) {
    return std::nullopt;
  }
  return std::chrono::sys_days(date).time_since_epoch().count() + (year / 400 * std::int64_t{146'097});
}

std::optional<Moment> read_on_day(Day day, bool before_christ, std::string_view rest) {
  Moment moment;
  if (day.year < 0 || day.month < 0 || day.month > 12 || day.day < 0 || day.day > 31 ||
      (!rest.empty() && !take_time_of_day(rest, moment))) {
    return std::nullopt;
  }
  if (day.year == 0 || day.month == 0 || day.day == 0) {
    if (before_christ || moment.seconds == kSecondsPerDay || (!rest.empty() && read_offset(rest) != 0)) {
      return std::nullopt;
    }
    moment.rank = Moment::Rank::zero_date;
    moment.seconds += ((((day.year * std::int64_t{13}) + day.month) * 32) + day.day) * kSecondsPerDay;
    return moment;
  }
  const auto days = days_since_1970(before_christ ? 1 - day.year : day.year, day.month, day.day);
  if (!days || !apply_offset(rest, moment)) {
    return std::nullopt;
  }
  moment.seconds += *days * kSecondsPerDay;
  return moment;
}

// If eight bytes fit `pattern`, where 0 stands for a digit: byte i of the result is the two-digit number at
// i.
std::optional<std::uint64_t> digit_pairs(std::string_view text, const char* pattern, std::uint64_t marks) {
  const std::uint64_t digits = load<std::uint64_t>(&text.front()) ^ load<std::uint64_t>(pattern);
  if ((((digits + 0x7676767676767676) | digits) & 0x8080808080808080) != 0 || (digits & marks) != 0) {
    return std::nullopt;
  }
  return (digits * 10) + (digits >> 8);
}

int pair_at(std::uint64_t pairs, int index) { return static_cast<int>((pairs >> (8 * index)) & 0xff); }

// YYYY-MM-DD, alone or with HH:MM:SS and what may follow that, which is how nearly all moments are written.
bool read_usual_moment(std::string_view text, Moment& moment) {
  if ((text.size() != 10 && text.size() < 19) || !is_digit(text[8]) || !is_digit(text[9])) {
    return false;
  }
  const auto date = digit_pairs(text, "0000-00-", 0xff0000ff00000000);
  const int year = date ? (pair_at(*date, 0) * 100) + pair_at(*date, 2) : 0;
  const int day = ((text[8] - '0') * 10) + (text[9] - '0');
  const auto days = year == 0 ? std::nullopt : days_since_1970(year, pair_at(*date, 5), day);
  moment.seconds = days.value_or(0) * kSecondsPerDay;
  if (!days || text.size() == 10) {
    return days.has_value();
  }
  const auto time = digit_pairs(text.substr(11), "00:00:00", 0x0000ff0000ff0000);
  if ((text[10] != ' ' && text[10] != 'T') || !time || pair_at(*time, 0) > 23 || pair_at(*time, 3) > 59 ||
      pair_at(*time, 6) > 59) {
    return false;
  }
  moment.seconds += (pair_at(*time, 0) * 3600) + (pair_at(*time, 3) * 60) + pair_at(*time, 6);
  moment.clock = Moment::Clock::wall;
  text.remove_prefix(19);
  if (text.size() > 1 && is_digit(text[1]) && take(text, '.')) {
    moment.fraction = take_fraction(text);
  }
  return apply_offset(text, moment);
}

std::optional<Moment> read_any_moment(std::string_view text) {
  if (is_word(text, "infinity")) {
    return Moment{.rank = Moment::Rank::infinity};
  }
  if (text.starts_with('-') && is_word(text.substr(1), "infinity")) {
    return Moment{.rank = Moment::Rank::minus_infinity};
  }
  const bool before_christ = text.ends_with(" BC");
  text.remove_suffix(before_christ ? 3 : 0);
  const Day day = take_day(text);
  return read_on_day(day, before_christ, text);
}

}  // namespace

std::optional<Moment> read_moment(std::string_view text) {
  std::optional<Moment> moment(std::in_place);
  if (!read_usual_moment(text, *moment)) {
    moment = read_any_moment(text);
  }
  return moment;
}

std::optional<Moment> read_moment_on(int year, int month, int day, std::string_view rest) {
  return read_on_day({.year = year, .month = month, .day = day}, false, rest);
}

std::optional<Moment> read_span(std::string_view text) {
  const bool negative = take(text, '-');
  const int hours = take_number(text, 1, 9);
  Moment span{.seconds = hours * std::int64_t{3600}};
  if (hours == kMissing || !take(text, ':') || !take_minutes(text, true, span) || !text.empty()) {
    return std::nullopt;
  }
  span.negative = negative && (span.seconds > 0 || !span.fraction.empty());
  return span;
}

std::optional<int> read_offset(std::string_view text) {
  if (text == "+00" || is_word(text, "z") || is_word(text, "utc")) {
    return 0;
  }
  const bool negative = take(text, '-');
  if (!negative && !take(text, '+')) {
    return std::nullopt;
  }
  const int hours = take_number(text, 2, 2);
  Moment offset{.seconds = hours * std::int64_t{3600}};
  if (!text.empty()) {
    const bool colons = take(text, ':');
    if (!take_minutes(text, colons, offset)) {
      return std::nullopt;
    }
  }
  if (hours == kMissing || hours > 23 || !text.empty() || !offset.fraction.empty()) {
    return std::nullopt;
  }
  return static_cast<int>(negative ? -offset.seconds : offset.seconds);
}

std::string_view take_fraction(std::string_view& text) {
  std::size_t size = 0;
  std::size_t significant = 0;
  for (; size < text.size() && is_digit(text[size]); ++size) {
    significant = text[size] == '0' ? significant : size + 1;
  }
  const std::string_view fraction = text.substr(0, significant);
  text.remove_prefix(size);
  return fraction;
}

}  // namespace rowdiff
