#include "shard/key_sample.h"

#include <xxhash.h>

#include <algorithm>
#include <random>

#include "base/deadline.h"
#include "base/sequencer.h"
#include "compare/ordered_reading.h"
#include "compare/stage.h"
#include "db/sampling.h"
#include "row/order_check.h"

namespace rowdiff::shard {
namespace {

// Each side's sample may take this part of the memory for rows.
constexpr std::size_t kMemoryShare = 4;

// Keeps each key with the same chance, which halves whenever it holds too many.
class Sampler {
 public:
  explicit Sampler(const Sampling& sampling) : sampling_(sampling) {}

  // Of `count` more keys, calls `take` with the number of each that is to be given to `keep`.
  void offer(std::size_t count, const auto& take) {
    for (; next_ < count; next_ += 1 + gap()) {
      take(next_);
    }
    next_ -= count;
  }

  // `cell_at` takes a place in the key, below `depth`.
  void keep(const auto& cell_at, std::size_t depth, std::string_view whole_form, double rows) {
    constexpr std::size_t kLongestStart = 1024;
    SampledKey& key =
        keys_.emplace_back(SampledKey{.start = {.side = sampling_.side.side}, .rows = rows / chance_});
    for (std::size_t room = kLongestStart; room > 0 && key.start.cells.size() < depth;) {
      const Cell cell = cell_at(key.start.cells.size());
      key.start.cells.push_back({.tag = cell.tag, .text = std::string(cell.text().substr(0, room))});
      room -= key.start.cells.back().text.size();
    }
    key.form = key.start.form(sampling_.side.pairing);
    whole_form = whole_form.empty() ? key.form : whole_form;
    key.identity = XXH3_64bits(whole_form.data(), whole_form.size());
    bytes_ += bytes_of(key);
    if (keys_.size() > 2 * sampling_.wanted || bytes_ > sampling_.resources.kept_bytes / kMemoryShare) {
      halve();
    }
  }

  std::vector<SampledKey> keys() && { return std::move(keys_); }

 private:
  static std::size_t bytes_of(const SampledKey& key) {
    return (2 * (sizeof key + key.form.size())) + (key.start.cells.capacity() * sizeof(KeyCell));
  }

  std::size_t gap() { return chance_ == 1 ? 0 : std::geometric_distribution<std::size_t>(chance_)(random_); }

  // One of each two neighbours stays, so keys that came in order stay evenly spread.
  void halve() {
    std::vector<SampledKey> kept;
    bytes_ = 0;
    for (std::size_t first = 0; first < keys_.size(); first += 2) {
      if (const std::size_t chosen = first + (random_() % 2); chosen < keys_.size()) {
        kept.push_back(std::move(keys_[chosen]));
        kept.back().rows *= 2;
        bytes_ += bytes_of(kept.back());
      }
    }
    keys_ = std::move(kept);
    chance_ /= 2;
  }

  const Sampling& sampling_;
  std::vector<SampledKey> keys_;
  std::size_t bytes_ = 0;
  double chance_ = 1;
  std::size_t next_ = 0;
  std::mt19937_64 random_;
};

std::size_t depth_of(const Pairing& pairing) { return std::min(pairing.key_size, kDeepestBoundary); }

}  // namespace

KeySample sample_by_scan(Source& source, const Sampling& sampling) {
  const SideRows& side = sampling.side;
  ReadRequest request = read_request(source, side, sampling.resources);
  request.wanted.assign(request.wanted.size(), false);
  Stage stage("sampling", 1, sampling.observer);
  const auto rows =
      stage.watch(0, with_keys(source.read(request), side), [](const Error& error) { return error; });

  Sampler sampler(sampling);
  RowSplitter splitter(side);
  bool ascends = true;
  std::string last_key;
  Sequencer<Batch> in_order(sampling.resources.threads, [&](Batch& batch) {
    if (ascends && !batch.rows.empty()) {
      ascends =
          last_key <= batch.rows.front().key() && examine_order(batch.rows).ascending == batch.rows.size();
      last_key = batch.rows.back().key();
    }
    sampler.offer(batch.rows.size(), [&](std::size_t number) {
      const Cell* const cells = splitter.cells(batch.rows[number]);
      sampler.keep([&](std::size_t place) { return cells[side.pairing.columns[place].index(side.side)]; },
                   depth_of(side.pairing), batch.rows[number].key(), 1);
    });
  });
  const LinkedStop stop(sampling.resources.stop);
  run_parallel(sampling.resources.threads, stop.source(), [&](unsigned /*worker*/) {
    for (Batch batch; rows->read(batch, stop.source().get_token());) {
      in_order.put(batch.sequence, batch, stop.source().get_token());
    }
  });
  // A cancelled statement may end as if it had no more rows.
  throw_if_cancelled(sampling.resources.stop);
  stage.finish();
  return {.keys = std::move(sampler).keys(), .ascends = ascends};
}

// An estimate may be missing or far out, so a sample that comes out too small is taken again.
KeySample sample_by_sql(SqlSource& source, const Sampling& sampling) {
  constexpr double kBlindShare = 1.0 / 64;
  const db::Relation whole = source.relation();
  const db::Engine engine = source.session().dialect->syntax().engine;
  const auto wanted = static_cast<double>(sampling.wanted);
  // SQLite's estimate is the span of its row ids.
  const std::uint64_t estimate = engine == db::Engine::sqlite ? 0 : whole.estimated_rows.value_or(0);
  for (double share = estimate == 0 ? kBlindShare : wanted / static_cast<double>(estimate);;) {
    // A query that is best run as it was written may not take a condition.
    const std::optional<db::Relation> part =
        share < 1 && whole.verbatim.empty() ? db::sample_of(whole, engine, share) : std::nullopt;
    source.become(part.value_or(whole));
    KeySample sample{.keys = sample_by_scan(source, sampling).keys};
    double fetched = 0;
    for (SampledKey& key : sample.keys) {
      fetched += key.rows;
      key.rows /= part ? share : 1;
    }
    if (!part || fetched >= wanted / 2) {
      return sample;
    }
    share *= wanted / std::max(fetched, 1.0);
  }
}

KeySample sample_by_index(const DumpSource& dump, const Sampling& sampling) {
  Sampler sampler(sampling);
  dump.walk_index([&](const DumpSource::IndexEntry& block) {
    sampler.offer(1, [&](std::size_t /*number*/) {
      sampler.keep([&](std::size_t place) { return block.first_key[place]; }, depth_of(sampling.side.pairing),
                   {}, static_cast<double>(block.rows));
    });
  });
  return {.keys = std::move(sampler).keys()};
}

}  // namespace rowdiff::shard
