#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/open_side.h"
#include "compare/resources.h"
#include "compare/stage.h"
#include "db/engine.h"
#include "db/relation.h"
#include "row/exact_sum.h"
#include "row/side_rows.h"

// The aggregates of one side's columns, from SQL or from its rows. Both ways give the same.
namespace rowdiff {

// Numbers with more whole digits stay out of sums, like infinity and NaN, so that no engine overflows.
constexpr std::int64_t kMostSummedDigits = 100;

struct ColumnTotals {
  struct Extreme {
    std::string text;
    Tag tag = Tag::null;
  };

  std::uint64_t rows = 0;
  std::uint64_t count = 0;  // of the values that are not NULL
  std::uint64_t distinct = 0;
  std::optional<ExactSum> sum;          // of the numbers
  double sum_error = 0;                 // the most by which a sum of floats can be off
  std::optional<std::uint64_t> length;  // in bytes, of the texts and binary values
  Extreme min;                          // in key order
  Extreme max;
};

// In both functions `places` count in the pairing's columns, and so does `totals`.

// Reads every row, in fixed memory.
void total_by_scan(Source& source, const SideRows& side, std::span<const std::size_t> places,
                   const Resources& resources, Stage& stage, std::span<ColumnTotals> totals);

// Whether the engine can compare and order a column's values as its rule does.
bool can_total_by_sql(const db::Syntax& syntax, const db::SqlColumn& column, const CellRule& rule, Side side);

// `open` is a database. Returns the number of rows that it sent.
std::uint64_t total_by_sql(OpenSide& open, const SideRows& side, std::span<const std::size_t> places,
                           const std::stop_token& stop, std::span<ColumnTotals> totals);

}  // namespace rowdiff
