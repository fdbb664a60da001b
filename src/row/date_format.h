#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "row/moment.h"

namespace rowdiff {

// A --date-format: the letters of `strptime`, and %f for the digits of a fraction of a second.
class DateFormat {
 public:
  // Throws Error for a format that does not fix a day, or that would drop a part of what it reads.
  explicit DateFormat(const std::string& letters);

  const std::string& letters() const { return letters_; }

  // What follows the letters of the day, if the whole time is there; else empty.
  std::string_view time_letters() const { return std::string_view(letters_).substr(day_end_); }

  // A format without a time may be followed by one. Text that does not fit is read as `read_moment` does,
  // unless the format swaps day and month in one of the spellings known there.
  std::optional<Moment> read(std::string_view text) const;
  // Only text that fits.
  std::optional<Moment> read_formatted(std::string_view text) const;

 private:
  std::string letters_;
  std::string without_fraction_;
  std::optional<std::string> before_fraction_;
  std::size_t day_end_ = 0;
  bool has_time_ = false;
  bool has_offset_ = false;
  bool excludes_others_ = false;
};

}  // namespace rowdiff
