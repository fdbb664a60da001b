#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rowdiff {

constexpr std::int64_t kSecondsPerDay = 86'400;

// A date, a timestamp or a TIME, at any precision. It points into the text it was read from.
struct Moment {
  // A zero date has a year, month or day of 0, as MariaDB allows. A skipped time is one that its zone jumps
  // over.
  enum class Rank : std::uint8_t { minus_infinity, zero_date, regular, skipped, infinity };
  enum class Clock : std::uint8_t { day, wall, utc };

  std::int64_t seconds = 0;     // from 1970 on its clock; of a skipped time, the last second before the jump
  std::int64_t skipped_at = 0;  // the wall clock of a skipped time
  std::string_view fraction;    // the digits after the point, without trailing zeros
  Rank rank = Rank::regular;
  Clock clock = Clock::day;
  bool negative = false;  // only a TIME: it applies to seconds and fraction alike

  bool regular() const { return rank == Rank::regular; }
  // Whichever clocks they are on.
  bool operator==(const Moment& other) const {
    return seconds == other.seconds && rank == other.rank && skipped_at == other.skipped_at &&
           negative == other.negative && fraction == other.fraction;
  }
};

// Reads ISO 8601, 2024/01/31, 31.01.2024 and 31 Jan 2024, each with an optional time and offset, and the
// databases' spellings of infinite, BC and zero dates.
std::optional<Moment> read_moment(std::string_view text);

// The day, with the time and offset that `rest` holds, if it is not empty.
std::optional<Moment> read_moment_on(int year, int month, int day, std::string_view rest);

// Reads a TIME, [-]H:MM[:SS[.F]].
std::optional<Moment> read_span(std::string_view text);

// Reads Z, UTC, +03, +0330 or -03:30 as seconds east of UTC.
std::optional<int> read_offset(std::string_view text);

// The digits at the start of `text` as `Moment::fraction`; `text` loses them all.
std::string_view take_fraction(std::string_view& text);

}  // namespace rowdiff
