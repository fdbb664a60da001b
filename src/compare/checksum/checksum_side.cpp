#include "compare/checksum/checksum_side.h"

#include <fmt/format.h>

#include <limits>

#include "base/strings.h"
#include "base/words.h"

namespace rowdiff {
namespace {

template <class Number>
Number number_in(const std::string& text) {
  Number number = 0;
  if (!parse_whole(text, number)) {
    throw Error(fmt::format("a server sent \"{}\" in place of a count or position", text));
  }
  return number;
}

// A hash that every engine has, and that costs next to nothing. The factor is the golden section of the
// prime.
std::string integer_hash(const db::ChecksumSql& sql, db::SpelledColumns key) {
  constexpr std::int64_t kPrime = 268'435'399;
  constexpr std::int64_t kFactor = 165'902'201;
  static_assert(kPrime <= db::kLargestKeyHash);
  std::string hash = "0";
  // Engines limit how deep an expression nests.
  constexpr std::size_t kMostColumns = 16;
  for (const db::SpelledColumn& part : key.first(std::min(key.size(), kMostColumns))) {
    hash = fmt::format("(({0} + coalesce(abs({1} % {2}), 0)) * {3} % {2})", hash,
                       sql.as_bigint(part.column.reference), kPrime, kFactor);
  }
  return hash;
}

}  // namespace

ChecksumSide::ChecksumSide(SqlSource& source, const db::ChecksumTerms& terms, std::uint64_t& fetched,
                           const std::stop_token& stop)
    : relation_(source.relation()),
      sql_(terms.own.engine == db::Engine::postgresql ? db::postgresql_checksums(terms)
                                                      : db::mariadb_checksums(terms)),
      errand_(source),
      fetched_(fetched) {
  if (const std::string preparation = sql_->preparation(relation_); !preparation.empty()) {
    indexes_hold_ = errand_.ask(preparation, stop).at(0).at(0) != "1";
  }
}

void ChecksumSide::follow(const ChecksumPlan& plan, Side side) {
  columns_ = &plan.sides.at(static_cast<std::size_t>(side));
  counts_repeats_ = plan.counts_repeats == side;
  if (columns_->indexed != nullptr) {
    position_ = columns_->indexed->reference;
  } else {
    position_ = plan.integer_key ? integer_hash(*sql_, columns_->key) : sql_->key_hash(columns_->key);
  }
}

std::optional<Range> ChecksumSide::extent(const std::stop_token& stop) {
  const db::TextRow ends =
      fetch(fmt::format("SELECT min({0}), max({0}){1}", position_, clauses("")), stop).at(0);
  Range range;
  return parse_whole(ends[0], range.first) && parse_whole(ends[1], range.last) ? std::optional(range)
                                                                               : std::nullopt;
}

// The filter spares most rows the sort, and leaves enough even if the estimate is several times too high.
std::vector<std::int64_t> ChecksumSide::sample(std::size_t size, const std::stop_token& stop) {
  constexpr double kMargin = 8;
  const std::uint64_t rows = relation_.where.empty() ? relation_.estimated_rows.value_or(0) : 0;
  const std::string filter =
      rows == 0 ? ""
                : fmt::format("{} < {}", sql_->random(),
                              kMargin * static_cast<double>(size) / static_cast<double>(rows));
  std::vector<std::int64_t> positions;
  for (const db::TextRow& row : fetch(
           fmt::format("SELECT {}{} ORDER BY {} LIMIT {}", position_, clauses(filter), sql_->random(), size),
           stop)) {
    positions.push_back(number_in<std::int64_t>(row[0]));
  }
  return positions;
}

std::vector<GroupSum> ChecksumSide::sums(const Region& region, std::span<const std::int64_t> starts,
                                         const std::stop_token& stop) {
  const bool indexed = columns_->indexed != nullptr;
  const std::string hash = sql_->row_hash(columns_->row);
  const std::string from = clauses(condition(region));
  const std::string sql = fmt::format(
      "SELECT {}, sum(h), {}{} FROM ({}) hashed GROUP BY 1", sql_->place_among("p", starts),
      counts_repeats_ ? "sum(n), count(nullif(n, 1))" : "count(*), 0", indexed ? ", min(p), max(p)" : "",
      counts_repeats_ ? sql_->each_key(position_, hash, columns_->key, from)
                      : sql_->each_row(position_, hash, from));

  std::vector<GroupSum> groups(starts.size());
  for (const db::TextRow& row : fetch(sql, stop)) {
    const auto place = number_in<std::int64_t>(row[0]);
    if (place < 1 || place > std::ssize(groups) || row[1].empty()) {
      throw Error(fmt::format("{}: the server could not group every row", relation_.name));
    }
    GroupSum& group = groups[place - 1];
    group = {.rows = number_in<std::uint64_t>(row[2]),
             .sum = row[1],
             .repeated_keys = number_in<std::uint64_t>(row[3])};
    if (indexed) {
      group.extent = {.first = number_in<std::int64_t>(row[4]), .last = number_in<std::int64_t>(row[5])};
    }
  }
  return groups;
}

// A list of ranges lets an index find them, but a server that scans instead tries each one on every row. The
// other form is a binary search among their ends.
std::string ChecksumSide::condition(const Region& region) const {
  constexpr std::size_t kFewRanges = 32;
  if (region.ranges.empty()) {
    return {};
  }
  if (columns_->indexed != nullptr && (region.sparse || region.ranges.size() <= kFewRanges)) {
    std::vector<std::string> choices;
    choices.reserve(region.ranges.size());
    for (const Range& range : region.ranges) {
      choices.push_back(fmt::format("{} BETWEEN {} AND {}", position_, range.first, range.last));
    }
    return joined(choices, " OR ");
  }
  std::vector<std::int64_t> ends;
  for (const Range& range : region.ranges) {
    if (!ends.empty() && ends.back() == range.first) {
      ends.pop_back();
    } else {
      ends.push_back(range.first);
    }
    if (range.last != std::numeric_limits<std::int64_t>::max()) {
      ends.push_back(range.last + 1);
    }
  }
  return sql_->in_odd_place(position_, ends);
}

std::string ChecksumSide::clauses(std::string condition) const {
  return db::Scan{.relation = relation_, .condition = std::move(condition)}.clauses();
}

std::vector<db::TextRow> ChecksumSide::fetch(const std::string& sql, const std::stop_token& stop) {
  std::vector<db::TextRow> rows = errand_.ask(sql, stop);
  fetched_ += rows.size();
  return rows;
}

}  // namespace rowdiff
