#pragma once

#include <span>

#include "shard/part.h"
#include "shard/plan.h"

namespace rowdiff::shard {

// One part for each shard of a plan. It holds none of them open.
class PartSet {
 public:
  // Throws Error for a part that is missing, repeated, damaged at its ends or not of this plan, and for parts
  // that read different files. The plan outlives it.
  PartSet(const Plan& plan, std::span<const std::string> paths, const std::stop_token& stop);

  const Totals& totals() const { return totals_; }
  // When the first shard and the last one started, in seconds since 1970.
  std::pair<std::uint64_t, std::uint64_t> starts() const;

  // The differences, shard after shard, with their positions among the rows of all shards. After a split by
  // hash those are estimates, and the rows have keys that put them in order. This and the pairing outlive it.
  std::unique_ptr<RowStream> read(const Pairing& pairing) const;

 private:
  struct Member {
    std::string path;  // empty while it is missing
    std::uint64_t checksum = 0;
    std::uint64_t rows = 0;
    std::uint64_t rows_before = 0;
    std::uint64_t started = 0;
    std::array<SideReading, 2> readings;
  };

  void add(const std::string& path, const std::string& fingerprint, const std::stop_token& stop);
  void check_complete() const;
  void check_readings(Side side) const;
  void prepare(const Member& member, const Pairing& pairing, Batch& batch) const;

  const Plan& plan_;
  std::vector<Member> members_;  // by shard
  Totals totals_;
};

}  // namespace rowdiff::shard
