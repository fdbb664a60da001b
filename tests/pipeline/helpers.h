#pragma once

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "row/source.h"
#include "rowdiff/error.h"
#include "rowdiff/observer.h"

namespace rowdiff::test {

using Value = std::optional<std::string>;
using Values = std::vector<Value>;
using Table = std::vector<Values>;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(items.size())];
  }
  std::string text(std::string_view letters, std::size_t longest) {
    std::string result(below(longest + 1), ' ');
    std::ranges::generate(result, [&] { return letters[below(letters.size())]; });
    return result;
  }
  template <class Items>
  void shuffle(Items& items) {
    std::ranges::shuffle(items, engine_);
  }

 private:
  std::mt19937_64 engine_;
};

class Notices final : public Observer {
 public:
  void notice(std::string_view text) override { add(text); }
  void detail(std::string_view text) override { add(text); }
  bool mention(std::string_view text) const { return all_.find(text) != std::string::npos; }

 private:
  void add(std::string_view text) {
    const std::scoped_lock lock(mutex_);
    all_.append(text) += '\n';
  }

  std::mutex mutex_;
  std::string all_;
};

// What `convert` makes of each row, in the stream's order.
template <class Convert>
auto drain(RowStream& stream, unsigned threads, Convert convert) {
  using Items = std::vector<std::invoke_result_t<Convert, const Row&>>;
  std::mutex mutex;
  std::map<std::uint64_t, Items> batches;
  const std::stop_source stop;
  run_parallel(threads, stop, [&](unsigned) {
    for (Batch batch; stream.read(batch, stop.get_token());) {
      Items items;
      std::ranges::transform(batch.rows, std::back_inserter(items), convert);
      const std::scoped_lock lock(mutex);
      batches[batch.sequence] = std::move(items);
    }
  });
  Items all;
  for (const auto& [sequence, items] : batches) {
    all.insert(all.end(), items.begin(), items.end());
  }
  return all;
}

inline Table read_table(Source& source, std::size_t batch_bytes = 1 << 16, unsigned threads = 1) {
  const std::size_t columns = source.schema().columns.size();
  const auto stream = source.read({.wanted = std::vector<bool>(columns, true), .batch_bytes = batch_bytes});
  return drain(*stream, threads, [&](const Row& row) {
    std::vector<Cell> cells(columns);
    Buffer scratch;
    source.layout().split({&row, 1}, columns, cells.data(), scratch);
    Values values;
    for (const Cell& cell : cells) {
      values.push_back(cell.null() ? Value() : std::string(cell.text()));
    }
    return values;
  });
}

// The message and the hint; empty if nothing is thrown.
template <class Action>
std::string failure_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what() + (" / " + error.hint());
  }
  return "";
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline std::string csv_field(const Value& value, char delimiter = ',', bool always_quote = false) {
  if (!value) {
    return "";
  }
  if (!always_quote && !value->empty() &&
      value->find_first_of({delimiter, '"', '\n', '\r'}) == std::string::npos) {
    return *value;
  }
  std::string field = "\"";
  for (const char letter : *value) {
    field.append(letter == '"' ? 2 : 1, letter);
  }
  return field + '"';
}

}  // namespace rowdiff::test
