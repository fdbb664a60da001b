#pragma once

#include <optional>
#include <string_view>

#include "row/moment.h"

namespace date {
class time_zone;  // NOLINT(readability-identifier-naming): the library's name
}

namespace rowdiff {

// A zone of the system's database, or a fixed offset. The default is UTC.
class Zone {
 public:
  Zone() = default;
  explicit Zone(int seconds_east) : offset_(seconds_east) {}

  // Europe/Berlin, UTC or +03:00.
  static std::optional<Zone> find(std::string_view name);

  bool operator==(const Zone&) const = default;

  // The instant at which this zone's clocks show `moment`; the earlier one if they do so twice. What is
  // in UTC already, BC or not a regular moment comes back as it is.
  Moment to_utc(Moment moment) const;

 private:
  const date::time_zone* rules_ = nullptr;
  int offset_ = 0;
};

}  // namespace rowdiff
