#pragma once

#include <cstdint>
#include <optional>
#include <unordered_set>

namespace rowdiff {

// An update that changes the columns of a unique index. The values are hashes, and empty where one is NULL.
struct Handover {
  std::size_t index = 0;  // in `RepairPlan::changing_uniques`
  std::optional<std::uint64_t> given_up;
  std::optional<std::uint64_t> taken;
};

// Finds an update that takes a unique value before a later one has given it up, as in a swap. It remembers a
// fixed number of values; a clash beyond them is left to the database, which rejects the script.
class Handovers {
 public:
  // In the order of the script. False for a clash.
  bool add(const Handover& handover) {
    constexpr std::size_t kMostRemembered = 100'000;
    if (handover.given_up && taken_.contains(*handover.given_up)) {
      return false;
    }
    if (handover.taken && taken_.size() < kMostRemembered) {
      taken_.insert(*handover.taken);
    }
    return true;
  }

 private:
  std::unordered_set<std::uint64_t> taken_;
};

}  // namespace rowdiff
