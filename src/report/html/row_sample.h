#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "report/columns.h"
#include "report/html/html.h"

namespace rowdiff {

struct SampledRow {
  std::uint64_t number = 0;  // among the written differences, from 0
  Html html;
  bool every_change = false;  // no changed cell is left out
};

// The rows that a report lists, in fixed bytes: all of them if they are few. Otherwise the first of each
// column, those that the strip picked from the whole key range, and the very first.
class RowSample {
 public:
  explicit RowSample(const Columns& columns);

  // Both are safe at any time. `offer` has to see each difference while the first are wanted, and this many
  // of the first changes of each column.
  bool wants_first_rows() const { return wants_first_rows_.load(std::memory_order_relaxed); }
  std::uint8_t examples_per_column() const { return examples_per_column_; }

  // In key order.
  void offer(const Difference& difference, std::uint64_t number);

  // In the size that suits an example from the strip.
  SampledRow render(const Difference& difference, std::uint64_t number) const;

  // Settles the rows. `spread` is in order of preference, and starts with one row of each kind.
  void choose(std::span<const SampledRow* const> spread, std::uint64_t written);

  bool lists(std::uint64_t number) const { return chosen_.contains(number); }
  std::size_t size() const { return chosen_.size(); }
  // Columns with a written change of which no listed row need show one.
  std::size_t columns_missed() const;
  Html rows() const;

 private:
  struct Coverage {
    bool changed = false;
    std::uint8_t examples = 0;
  };

  void offer_as_first(const Difference& difference, std::uint64_t number);
  void offer_as_example(const Difference& difference, std::uint64_t number);
  void take(const SampledRow& row);

  const Columns& columns_;
  std::uint8_t examples_per_column_;
  std::size_t bytes_per_example_;
  std::vector<Coverage> coverage_;  // by column

  std::vector<SampledRow> first_rows_;
  std::size_t first_bytes_ = 0;
  std::atomic<bool> wants_first_rows_ = true;

  std::map<std::uint64_t, Html> chosen_;  // the columns' examples, until `choose` adds the rest
  std::size_t chosen_bytes_ = 0;
};

}  // namespace rowdiff
