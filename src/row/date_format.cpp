#include "row/date_format.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "rowdiff/error.h"

namespace rowdiff {
namespace {

using DateText = std::array<char, 128>;

[[noreturn]] void throw_bad_format(const std::string& letters, std::string_view fault) {
  throw Error(fmt::format("--date-format: \"{}\" {}", letters, fault),
              "write it with the letters of strptime, such as %d/%m/%Y or '%m/%d/%Y %I:%M %p'");
}

bool has_any(std::string_view letters, std::string_view wanted) {
  return letters.find_first_of(wanted) != std::string_view::npos;
}

// The letters that a letter stands for. One is taken for all that read the same field.
std::string_view fields_of(const char& letter) {
  constexpr auto kMeanings = std::to_array<std::pair<char, std::string_view>>(
      {{'F', "Ymd"}, {'D', "Ymd"}, {'x', "Ymd"}, {'c', "YmdHMS"}, {'s', "YmdHMSz"}, {'j', "md"},
       {'T', "HMS"}, {'X', "HMS"}, {'R', "HM"},  {'r', "IMSp"},   {'y', "Y"},       {'b', "m"},
       {'B', "m"},   {'h', "m"},   {'e', "d"},   {'k', "H"},      {'l', "I"},       {'P', "p"},
       {'%', ""},    {'n', ""},    {'t', ""}});
  const auto* const found = std::ranges::find(kMeanings, letter, &std::pair<char, std::string_view>::first);
  return found == kMeanings.end() ? std::string_view(&letter, 1) : found->second;
}

// strptime would read these texts without a word, and lose a part of each.
void refuse_losses(const std::string& letters, std::string fields) {
  if (has_any(fields, "I") != has_any(fields, "p")) {
    throw_bad_format(letters, "needs %I and %p together; %H is the hour of a 24-hour clock");
  }
  std::ranges::replace(fields, 'I', 'H');
  std::ranges::sort(fields);
  if (std::ranges::adjacent_find(fields) != fields.end()) {
    throw_bad_format(letters, "reads one field twice; %m is the month and %M the minute");
  }
}

}  // namespace

DateFormat::DateFormat(const std::string& letters) : letters_(letters) {
  std::string fields;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    if (letters[i] != '%') {
      without_fraction_ += letters[i];
      continue;
    }
    const std::size_t start = i;
    i = std::min(letters.find_first_not_of("-_0^#EO", i + 1), letters.size());
    const char letter = letters[i];
    if (letter == 'Z') {
      throw_bad_format(letters, "has %Z, but a zone's abbreviation does not fix its offset; use %z");
    }
    if (letter == 'f' && !before_fraction_) {
      before_fraction_ = without_fraction_;
      continue;
    }
    without_fraction_.append(letters, start, i + 1 - start);
    if (has_any(fields_of(letter), "Ymd")) {
      day_end_ = has_any(fields, "HIMSpz") || before_fraction_ ? letters.size() : i + 1;
    }
    fields += fields_of(letter);
  }
  has_time_ = has_any(fields, "HIMS");
  has_offset_ = has_any(fields, "z");
  day_end_ = has_time_ ? day_end_ : letters.size();

  const std::tm sample{.tm_mday = 3, .tm_mon = 1, .tm_year = 101, .tm_wday = 6, .tm_yday = 33};
  DateText text{};
  std::tm read_back{};
  if (std::strftime(text.data(), text.size(), without_fraction_.c_str(), &sample) == 0 ||
      strptime(text.data(), without_fraction_.c_str(), &read_back) == nullptr ||
      read_back.tm_year != sample.tm_year || read_back.tm_mon != sample.tm_mon ||
      read_back.tm_mday != sample.tm_mday) {
    throw_bad_format(letters, "does not read a year, a month and a day");
  }
  refuse_losses(letters, fields);
  for (const std::string_view usual : {"2001-02-03", "2001/02/03", "03.02.2001", "20010203"}) {
    std::tm time{};
    strptime(std::string(usual).c_str(), without_fraction_.c_str(), &time);
    excludes_others_ = excludes_others_ || (time.tm_year == 101 && time.tm_mon == 2 && time.tm_mday == 2);
  }
}

std::optional<Moment> DateFormat::read(std::string_view text) const {
  const std::optional<Moment> moment = read_formatted(text);
  return moment || excludes_others_ ? moment : read_moment(text);
}

std::optional<Moment> DateFormat::read_formatted(std::string_view text) const {
  DateText copy{};
  if (text.size() >= copy.size()) {
    return std::nullopt;
  }
  char* end = std::ranges::copy(text, copy.data()).out;
  std::tm time{};
  std::string_view fraction;
  if (before_fraction_) {
    char* const digits = strptime(copy.data(), before_fraction_->c_str(), &time);
    if (digits == nullptr) {
      return std::nullopt;
    }
    std::string_view rest = text.substr(static_cast<std::size_t>(digits - copy.data()));
    fraction = take_fraction(rest);
    end = std::ranges::copy(rest, digits).out;
    *end = '\0';
  }
  const char* const stop = strptime(copy.data(), without_fraction_.c_str(), &time);
  if (stop == nullptr || (has_time_ && stop != end) || time.tm_sec > 59) {
    return std::nullopt;
  }
  const std::string_view rest = text.substr(text.size() - static_cast<std::size_t>(end - stop));
  std::optional<Moment> moment = read_moment_on(time.tm_year + 1900, time.tm_mon + 1, time.tm_mday, rest);
  if (moment && has_time_) {
    moment->seconds += (time.tm_hour * 3600) + (time.tm_min * 60) + time.tm_sec - time.tm_gmtoff;
    moment->fraction = fraction;
    moment->clock = has_offset_ ? Moment::Clock::utc : Moment::Clock::wall;
  }
  return moment;
}

}  // namespace rowdiff
