#include "row/zone.h"

#include <date/tz.h>

#include <stdexcept>

namespace rowdiff {
namespace {

constexpr std::int64_t kYearOne = -62'135'596'800;
constexpr std::int64_t kYear2038 = 2'145'916'800;
constexpr std::int64_t kYear2100 = 4'102'444'800;
constexpr std::int64_t kSecondsPer400Years = 146'097 * kSecondsPerDay;

date::local_info look_up(const date::time_zone& rules, std::int64_t wall) {
  return rules.get_info(date::local_seconds(std::chrono::seconds(wall)));
}

// The database lists the changes of summer time up to 2037. A later year has them on the days of an earlier
// one whose March starts on the same weekday. Returns the seconds between the two.
std::int64_t distance_to_listed_year(std::int64_t wall) {
  const std::int64_t cycles = (wall - kYear2038) / kSecondsPer400Years * kSecondsPer400Years;
  const date::year_month_day day(date::sys_days(date::days((wall - cycles) / kSecondsPerDay)));
  const date::sys_days march(day.year() / date::March / 1);
  date::year listed(2037);
  while ((march - date::sys_days(listed / date::March / 1)).count() % 7 != 0) {
    --listed;
  }
  return cycles + ((march - date::sys_days(listed / date::March / 1)).count() * kSecondsPerDay);
}

}  // namespace

std::optional<Zone> Zone::find(std::string_view name) {
  if (const std::optional<int> offset = read_offset(name == "Etc/UTC" ? "UTC" : name)) {
    return Zone(*offset);
  }
  try {
    Zone zone;
    zone.rules_ = date::locate_zone(name);
    return zone;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

Moment Zone::to_utc(Moment moment) const {
  if (moment.clock == Moment::Clock::utc || !moment.regular() || moment.seconds < kYearOne) {
    return moment;
  }
  moment.clock = Moment::Clock::utc;
  if (rules_ == nullptr) {
    moment.seconds -= offset_;
    return moment;
  }
  // Some zones list changes beyond 2037, and keep one offset after the last of them.
  const auto last_change = [&] { return look_up(*rules_, kYear2100).first.begin.time_since_epoch().count(); };
  std::int64_t distance = 0;
  if (moment.seconds >= kYear2038 && last_change() < kYear2038 + (30 * kSecondsPerDay)) {
    distance = distance_to_listed_year(moment.seconds);
  }
  const date::local_info info = look_up(*rules_, std::min(moment.seconds - distance, kYear2100));
  if (info.result == date::local_info::nonexistent) {
    moment.rank = Moment::Rank::skipped;
    moment.skipped_at = moment.seconds;
    moment.seconds = info.second.begin.time_since_epoch().count() + distance - 1;
  } else {
    moment.seconds -= info.first.offset.count();
  }
  return moment;
}

}  // namespace rowdiff
