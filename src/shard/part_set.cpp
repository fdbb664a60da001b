#include "shard/part_set.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/parallel.h"
#include "base/words.h"
#include "row/chained_stream.h"
#include "row/filtered_stream.h"
#include "row/side_rows.h"
#include "shard/plan_file.h"

namespace rowdiff::shard {
namespace {

// "0, 3-7, 12"
std::string in_runs(std::span<const std::size_t> numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
      ++last;
    }
    text += fmt::format("{}{}", text.empty() ? "" : ", ", numbers[first]);
    text += last == first ? "" : fmt::format("{}{}", last == first + 1 ? ", " : "-", numbers[last]);
  }
  return text;
}

[[noreturn]] void throw_misfit(const std::string& path) {
  throw Error(fmt::format("{}: the part is damaged: its rows do not fit the plan's columns", path),
              "run its shard again");
}

}  // namespace

PartSet::PartSet(const Plan& plan, std::span<const std::string> paths, const std::stop_token& stop)
    : plan_(plan), members_(plan.shards) {
  const std::string fingerprint = fingerprint_of(plan);
  for (const std::string& path : paths) {
    throw_if_cancelled(stop);
    add(path, fingerprint, stop);
  }
  check_complete();
  check_readings(Side::a);
  check_readings(Side::b);
  for (std::size_t shard = 1; shard < members_.size(); ++shard) {
    members_[shard].rows_before = members_[shard - 1].rows_before + members_[shard - 1].rows;
  }
}

void PartSet::add(const std::string& path, const std::string& fingerprint, const std::stop_token& stop) {
  const Part part(path, stop);
  if (part.header().plan != fingerprint || part.header().shard >= members_.size()) {
    throw Error(fmt::format("{}: the part belongs to another plan", path),
                "parts fit only the very plan that they were run from; run its shard from this one");
  }
  Member& member = members_[part.header().shard];
  if (!member.path.empty()) {
    throw Error(
        fmt::format("shard {} is given twice: as {} and as {}", part.header().shard, member.path, path),
        "give one part for each shard");
  }
  const Outcome& outcome = part.outcome();
  member = {.path = path,
            .checksum = part.checksum(),
            .rows = outcome.totals.rows(),
            .started = outcome.started,
            .readings = outcome.readings};
  totals_.add(outcome.totals);
}

void PartSet::check_complete() const {
  std::vector<std::size_t> missing;
  for (std::size_t shard = 0; shard < members_.size(); ++shard) {
    if (members_[shard].path.empty()) {
      missing.push_back(shard);
    }
  }
  if (!missing.empty()) {
    const bool one = missing.size() == 1;
    throw Error(fmt::format("{} of {} parts {} missing: shard{} {}", grouped(missing.size()),
                            grouped(members_.size()), one ? "is" : "are", one ? "" : "s", in_runs(missing)),
                fmt::format("run {} with `rowdiff shard run`, and combine again", one ? "it" : "them"));
  }
}

void PartSet::check_readings(Side side) const {
  const auto index = static_cast<std::size_t>(side);
  const PlannedSide& planned = plan_.sides.at(index);
  const SideReading& first = members_.front().readings.at(index);
  std::uint64_t kept = 0;
  for (const Member& member : members_) {
    kept += member.readings.at(index).kept;
    if (member.readings.at(index).digest != first.digest) {
      throw on_side(side, Error(fmt::format("{}: {} and {} were made from different versions of it",
                                            planned.name, members_.front().path, member.path),
                                "run all shards on the same file"));
    }
  }
  if (planned.form != SourceForm::database && planned.access == Access::scan && kept != first.rows) {
    throw on_side(side, Error(fmt::format("{}: it has {}, and the shards took {}", planned.name,
                                          counted(first.rows, "row"), grouped(kept)),
                              "their machines read its keys differently; give them the same time zone data"));
  }
}

std::pair<std::uint64_t, std::uint64_t> PartSet::starts() const {
  const auto [first, last] = std::ranges::minmax_element(members_, {}, &Member::started);
  return {first->started, last->started};
}

std::unique_ptr<RowStream> PartSet::read(const Pairing& pairing) const {
  return chain_streams(members_.size(), [this, &pairing](std::size_t shard) {
    const Member& member = members_[shard];
    const Part part(member.path, {});
    if (part.checksum() != member.checksum) {
      throw Error(fmt::format("{}: was replaced while the parts were combined", member.path),
                  "combine again");
    }
    if (part.outcome().totals.forgiven.size() != pairing.values().size()) {
      throw_misfit(member.path);
    }
    return filtered(part.read(pairing), [this, &member, &pairing](Batch& batch) {
      try {
        prepare(member, pairing, batch);
      } catch (const MalformedDump&) {
        throw_misfit(member.path);
      }
    });
  });
}

void PartSet::prepare(const Member& member, const Pairing& pairing, Batch& batch) const {
  DifferenceReader reader(pairing);
  for (Row& row : batch.rows) {
    const Difference& difference = reader.read_key(row);
    const std::uint64_t position = difference.rows_before;
    if (position >= member.rows) {
      throw MalformedDump();
    }
    char* const payload = batch.payloads.data() + (row.payload_data - batch.payloads.data());
    if (!plan_.by_hash()) {
      set_position(payload, member.rows_before + position);
      continue;
    }
    __extension__ using Wide = unsigned __int128;
    set_position(payload, static_cast<std::uint64_t>(Wide{position} * totals_.rows() / member.rows));
    // The differences of one key are all in one shard, and keep their order there.
    const std::size_t start = batch.keys.size();
    append_canonical(pairing.key(), difference.a == nullptr ? Side::b : Side::a,
                     difference.a == nullptr ? difference.b : difference.a, batch.keys);
    batch.keys.set_end(store(batch.keys.room(sizeof position), __builtin_bswap64(position)));
    row.key_size = batch.keys.size() - start;
  }
  if (plan_.by_hash()) {
    point_rows_at_keys(batch);
  }
}

}  // namespace rowdiff::shard
