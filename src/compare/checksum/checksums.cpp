#include "compare/checksum/checksums.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "base/deadline.h"
#include "base/parallel.h"

namespace rowdiff {
namespace {

// With an index, a group that disagrees costs its share of a scan. Without, it costs the reading of its rows,
// so there are more.
constexpr std::size_t kFewestGroups = 64;
constexpr std::size_t kMostIndexedGroups = 512;
constexpr std::size_t kMostHashedGroups = 4096;
constexpr std::uint64_t kRowsWithoutEstimate = 250'000;
constexpr std::size_t kSampleSize = 256;

std::int64_t random_number() {
  std::random_device device;
  return std::uniform_int_distribution<std::int64_t>()(device);
}

std::size_t groups_for(std::uint64_t rows, std::size_t most) {
  return std::clamp(static_cast<std::size_t>(2 * std::sqrt(rows)), kFewestGroups, most);
}

// Appends at most `parts` ranges of one width.
void cut_evenly(Range range, std::size_t parts, std::vector<Range>& ranges) {
  const auto step = static_cast<std::int64_t>((range.width() / parts) + 1);
  while (range.width() >= static_cast<std::uint64_t>(step)) {
    ranges.push_back({.first = range.first, .last = range.first + (step - 1)});
    range.first += step;
  }
  ranges.push_back(range);
}

// `starts` ascend.
std::vector<Range> cut_at(Range range, std::span<const std::int64_t> starts) {
  std::vector<Range> ranges;
  for (const std::int64_t start : starts) {
    if (start > range.first && start <= range.last) {
      ranges.push_back({.first = std::exchange(range.first, start), .last = start - 1});
    }
  }
  ranges.push_back(range);
  return ranges;
}

Range spanning(const Range& one, const Range& other) {
  return {.first = std::min(one.first, other.first), .last = std::max(one.last, other.last)};
}

Region region_of(std::span<const Group> groups, bool sparse) {
  Region region{.sparse = sparse};
  for (const Group& group : groups) {
    region.ranges.push_back(group.range);
  }
  return region;
}

[[noreturn]] void throw_unsteady() { throw Error("the rows change from one statement to the next"); }

}  // namespace

std::array<std::uint64_t, 2> rows_in(std::span<const Group> groups) {
  std::array<std::uint64_t, 2> rows{};
  for (const Group& group : groups) {
    rows = {rows[0] + group.rows[0], rows[1] + group.rows[1]};
  }
  return rows;
}

Checksums::Checksums(const Pairing& pairing, const std::array<SqlSource*, 2>& sources,
                     std::array<std::uint64_t, 2>& fetched, std::stop_token stop)
    : sources_(sources), stop_(std::move(stop)) {
  const std::int64_t salt = random_number();
  const std::array syntax{sources[0]->session().dialect->syntax(), sources[1]->session().dialect->syntax()};
  on_both_sides([&](std::size_t side, const std::stop_token& cancel) {
    const db::ChecksumTerms terms{
        .own = syntax.at(side), .partner = syntax.at(1 - side), .salt = salt, .unmatched = random_number()};
    sides_.at(side) = std::make_unique<ChecksumSide>(*sources.at(side), terms, fetched.at(side), cancel);
  });
  plan_ = plan_checksums(pairing, sources, {sides_[0]->indexes_hold(), sides_[1]->indexes_hold()});
  follow_plan();
}

std::vector<Group> Checksums::survey() {
  std::vector<Range> ranges = indexed() ? indexed_ranges() : std::vector<Range>();
  if (ranges.empty()) {
    plan_.sides[0].indexed = plan_.sides[1].indexed = nullptr;
    follow_plan();
    const std::uint64_t rows = std::max(estimated_rows(0), estimated_rows(1));
    cut_evenly({.last = db::kLargestKeyHash},
               groups_for(rows == 0 ? kRowsWithoutEstimate : rows, kMostHashedGroups), ranges);
  }
  return measure({}, ranges);
}

std::vector<Group> Checksums::split(std::span<const Group> groups, std::size_t parts, bool sparse) {
  std::vector<Range> ranges;
  for (const Group& group : groups) {
    cut_evenly(group.range, parts, ranges);
  }
  std::vector<Group> smaller = measure(region_of(groups, sparse), ranges);
  if (rows_in(smaller) != rows_in(groups)) {
    throw_unsteady();
  }
  return smaller;
}

std::array<std::string, 2> Checksums::conditions(std::span<const Group> groups, bool sparse) const {
  const Region region = region_of(groups, sparse);
  return {sides_[0]->condition(region), sides_[1]->condition(region)};
}

void Checksums::on_both_sides(const std::function<void(std::size_t, const std::stop_token&)>& work) const {
  const LinkedStop stop(stop_);
  run_parallel(2, stop.source(), [&](unsigned side) { work(side, stop.source().get_token()); });
}

void Checksums::follow_plan() {
  sides_[0]->follow(plan_, Side::a);
  sides_[1]->follow(plan_, Side::b);
}

std::uint64_t Checksums::estimated_rows(std::size_t side) const {
  return sources_.at(side)->relation().estimated_rows.value_or(0);
}

// Ranges that hold about as many rows each, or none if the column has no such ranges. Unique values without
// wide gaps are cut evenly, and any others at a random sample, which costs a scan of the index.
std::vector<Range> Checksums::indexed_ranges() {
  constexpr std::uint64_t kNarrow = 65'536;
  constexpr std::uint64_t kValuesPerRow = 4;
  std::array<std::optional<Range>, 2> extents;
  on_both_sides([&](std::size_t side, const std::stop_token& stop) {
    extents.at(side) = sides_.at(side)->extent(stop);
  });
  const auto& [a, b] = extents;
  if (!a || !b) {
    return {};
  }
  const Range all = spanning(*a, *b);
  const std::size_t larger = estimated_rows(1) > estimated_rows(0) ? 1 : 0;
  if (plan_.unique_positions && all.width() <= std::max(kNarrow, kValuesPerRow * estimated_rows(larger))) {
    std::vector<Range> ranges;
    cut_evenly(all, groups_for(all.width(), kMostIndexedGroups), ranges);
    return ranges;
  }
  std::vector<std::int64_t> sample = sides_.at(larger)->sample(kSampleSize, stop_);
  std::ranges::sort(sample);
  // A value that many rows share could not be split.
  constexpr std::size_t kMostRepeats = kSampleSize / 16;
  const std::size_t repeats = std::ranges::unique(sample).size();
  sample.resize(sample.size() - repeats);
  return repeats > kMostRepeats ? std::vector<Range>() : cut_at(all, sample);
}

std::vector<Group> Checksums::measure(const Region& region, std::span<const Range> ranges) {
  std::vector<std::int64_t> starts(ranges.size());
  std::ranges::transform(ranges, starts.begin(), &Range::first);
  std::array<std::vector<GroupSum>, 2> sums;
  on_both_sides([&](std::size_t side, const std::stop_token& stop) {
    sums.at(side) = sides_.at(side)->sums(region, starts, stop);
  });

  std::vector<Group> groups;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const GroupSum& a = sums[0][i];
    const GroupSum& b = sums[1][i];
    if (a.rows + b.rows == 0) {
      continue;
    }
    Group group{.range = a.extent.value_or(b.extent.value_or(ranges[i])),
                .rows = {a.rows, b.rows},
                .repeated_keys = a.repeated_keys + b.repeated_keys};
    group.range = spanning(group.range, b.extent.value_or(group.range));
    if (group.range.first < ranges[i].first || group.range.last > ranges[i].last) {
      throw_unsteady();
    }
    group.equal = a.rows == b.rows && a.sum == b.sum && (group.repeated_keys == 0 || plan_.repeats_are_exact);
    groups.push_back(group);
  }
  return groups;
}

}  // namespace rowdiff
