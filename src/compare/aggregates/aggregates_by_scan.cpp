#include <algorithm>
#include <array>
#include <mutex>

#include "base/deadline.h"
#include "base/parallel.h"
#include "compare/aggregates/column_totals.h"
#include "row/row_cursor.h"
#include "row/value.h"
#include "sort/run_builder.h"
#include "sort/sorted_rows.h"

// Distinct values are counted by the sorter: each becomes a key, of its column's place and its canonical
// form.
namespace rowdiff {
namespace {

// Even an empty payload is padded.
constexpr std::array<char, Buffer::kPadding> kNoPayload{};

// One thread's totals of one column.
class Totaller {
 public:
  Totaller(const ColumnPair& column, std::size_t place, Side side)
      : rule_(column.rule),
        place_(static_cast<std::uint32_t>(place)),
        index_(column.index(side)),
        side_(side) {
    for (unsigned tag = 0; tag <= static_cast<unsigned>(Tag::blob); ++tag) {
      readings_.push_back(key_reading(rule_.terms(), side, static_cast<Tag>(tag)));
    }
  }

  // Adds the value's key to `keys`, unless it is NULL or the same as the one before.
  void add(const Cell* row, Batch& keys) {
    const Cell& cell = row[index_];
    ++totals_.rows;
    const Value value(readings_[static_cast<std::size_t>(cell.tag)], cell);
    if (value.type() == Value::Type::null) {
      return;
    }
    ++totals_.count;
    add_to_sums(value);

    char* const start = keys.keys.room(sizeof place_ + rule_.max_encoded_size(cell.size));
    char* const form_start = store(start, __builtin_bswap32(place_));
    const std::string_view form(form_start, rule_.encode(side_, cell, form_start));
    if (form != last_form_) {
      last_form_ = form;
      offer(form, cell.text(), cell.tag);
      keys.keys.set_end(form.data() + form.size());
      keys.rows.push_back({.payload_data = kNoPayload.data(),
                           .key_size = static_cast<std::uint32_t>(sizeof place_ + form.size())});
    }
  }

  void add(const Totaller& other) {
    const ColumnTotals& more = other.totals_;
    totals_.rows += more.rows;
    totals_.count += more.count;
    if (more.sum) {
      sum().add(*more.sum);
    }
    if (more.length) {
      totals_.length = totals_.length.value_or(0) + *more.length;
    }
    if (more.count > 0) {
      offer(other.min_form_, more.min.text, more.min.tag);
      offer(other.max_form_, more.max.text, more.max.tag);
    }
  }

  const ColumnTotals& totals() const { return totals_; }

 private:
  ExactSum& sum() { return totals_.sum ? *totals_.sum : totals_.sum.emplace(); }

  void add_to_sums(const Value& value) {
    const bool text = value.type() == Value::Type::text;
    std::optional<Number> number;
    if (value.type() == Value::Type::number) {
      number = value.number();
    } else if (text && rule_.terms().both_are(Kind::untyped)) {
      // Two files' cells are text, yet 12.50 and 13.50 have the same length.
      number = read_number(value.bytes(), false);
    }
    if (number && number->finite() && number->point <= kMostSummedDigits) {
      sum().add(*number);
    }
    if (text || value.type() == Value::Type::binary) {
      totals_.length = totals_.length.value_or(0) + value.bytes().size();
    }
  }

  void offer(std::string_view form, std::string_view text, Tag tag) {
    if (min_form_.empty() || form < min_form_) {
      min_form_ = form;
      totals_.min.text = text;
      totals_.min.tag = tag;
    }
    if (form > max_form_) {
      max_form_ = form;
      totals_.max.text = text;
      totals_.max.tag = tag;
    }
  }

  const CellRule& rule_;
  std::uint32_t place_;
  std::size_t index_;
  Side side_;
  std::vector<Reading> readings_;  // by tag
  ColumnTotals totals_;
  std::string min_form_;
  std::string max_form_;
  std::string last_form_;
};

std::vector<Totaller> totallers_for(const SideRows& side, std::span<const std::size_t> places) {
  std::vector<Totaller> totallers;
  for (const std::size_t place : places) {
    totallers.emplace_back(side.pairing.columns[place], place, side.side);
  }
  return totallers;
}

std::vector<Run> total_rows(RowStream& rows, const SideRows& side, std::span<Totaller> totallers,
                            RunBuilder runs, std::size_t batch_bytes, const std::stop_token& stop) {
  RowSplitter splitter(side);
  Batch keys;
  const auto flush = [&] {
    point_rows_at_keys(keys);
    runs.add(keys);
    keys.clear();
  };
  for (Batch batch; rows.read(batch, stop);) {
    for (const Row& row : batch.rows) {
      const Cell* const cells = splitter.cells(row);
      for (Totaller& totaller : totallers) {
        totaller.add(cells, keys);
      }
      if (keys.keys.size() + (keys.rows.size() * sizeof(Row)) >= batch_bytes) {
        flush();
      }
    }
  }
  flush();
  return runs.finish();
}

void count_distinct(const SortedRows& sorted, const std::stop_token& stop, std::span<ColumnTotals> totals) {
  std::string last;
  for (RowCursor keys(sorted.read(), stop); const Row* const row = keys.row(); keys.advance()) {
    if (row->key() != last) {
      last = row->key();
      ++totals[__builtin_bswap32(load<std::uint32_t>(row->key_data))].distinct;
    }
  }
}

}  // namespace

void total_by_scan(Source& source, const SideRows& side, std::span<const std::size_t> places,
                   const Resources& resources, Stage& stage, std::span<ColumnTotals> totals) {
  ReadRequest request{.wanted = std::vector<bool>(source.schema().columns.size()),
                      .whole_row_key = side.pairing.whole_row_key,
                      .batch_bytes = resources.batch_bytes,
                      .threads = resources.threads};
  for (const std::size_t place : places) {
    request.wanted[side.pairing.columns[place].index(side.side)] = true;
  }
  // The other side is totalled at the same time.
  Workspace workspace{.memory = MemoryBudget(resources.kept_bytes / 2), .temp_dir = resources.temp_dir};
  SortLimits limits = resources.side_sort;
  limits.run_bytes /= 2;
  const LinkedStop stop(resources.stop);

  std::vector<Totaller> all = totallers_for(side, places);
  std::vector<Run> runs;
  std::mutex mutex;
  auto rows = stage.watch(static_cast<std::size_t>(side.side), source.read(request),
                          [](const Error& error) { return error; });
  run_parallel(resources.threads, stop.source(), [&](unsigned /*worker*/) {
    std::vector<Totaller> own = totallers_for(side, places);
    std::vector<Run> own_runs =
        total_rows(*rows, side, own, {workspace, limits}, limits.batch_bytes, stop.source().get_token());
    const std::scoped_lock lock(mutex);
    std::ranges::move(own_runs, std::back_inserter(runs));
    for (std::size_t i = 0; i < own.size(); ++i) {
      all[i].add(own[i]);
    }
  });
  rows.reset();
  source.verify_unchanged();

  for (std::size_t i = 0; i < places.size(); ++i) {
    totals[places[i]] = all[i].totals();
  }
  count_distinct({std::move(runs), workspace, limits, stop.source()}, resources.stop, totals);
}

}  // namespace rowdiff
