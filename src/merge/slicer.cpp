#include "merge/slicer.h"

#include <algorithm>

#include "base/parallel.h"

namespace rowdiff {
namespace {

// So many batches that end in one key make it a long one.
constexpr std::size_t kLongKeyBatches = 2;

}  // namespace

Slicer::Slicer(RowStream& a, const SideRows& rows_a, RowStream& b, const SideRows& rows_b, unsigned threads)
    : most_load_(threads + kLongKeyBatches),
      lanes_{Lane{.stream = a, .check = OrderCheck(rows_a)}, Lane{.stream = b, .check = OrderCheck(rows_b)}} {
}

// Rows below the returned one have all arrived.
const Row* Slicer::Lane::first_end_beyond(const Row& key) const {
  const auto found =
      std::ranges::find_if(ready, [&](const Arrival& one) { return KeyLess()(key, one.rest.back()); });
  return found == ready.end() ? nullptr : &found->rest.back();
}

template <class Belongs>
void Slicer::Lane::hand_out(Belongs belongs, std::vector<Slice::Piece>& pieces, bool& may_repeat) {
  for (; !ready.empty() && belongs(ready.front().rest.front()); ready.pop_front()) {
    Arrival& arrival = ready.front();
    const auto end = std::ranges::partition_point(arrival.rest, belongs);
    pieces.push_back({.rows = {arrival.rest.begin(), end}, .batch = arrival.batch});
    may_repeat = may_repeat || arrival.order.repeats;
    arrival.rest = {end, arrival.rest.end()};
    if (!arrival.rest.empty()) {
      break;
    }
  }
}

bool Slicer::fill(Slice& slice, bool continuing, const std::stop_token& stop) {
  slice.pieces[0].clear();
  slice.pieces[1].clear();
  slice.may_repeat = false;
  std::unique_lock lock(mutex_);
  while (true) {
    throw_if_cancelled(stop);
    if (continuing ? cut_long_key(slice) : long_key_.empty() && cut(slice)) {
      ++changes_;
      changed_.notify_all();
      return true;
    }
    if (std::ranges::all_of(lanes_, [](const Lane& lane) { return lane.complete() && lane.ready.empty(); })) {
      return false;
    }
    if (Lane* const lane = lane_to_read()) {
      read(*lane, lock, stop);
    } else {
      changed_.wait(lock, stop, [this, seen = changes_] { return changes_ != seen; });
    }
  }
}

// Null unless both sides have shown their next row, or that they have none.
const Row* Slicer::lowest_key() const {
  const Row* lowest = nullptr;
  for (const Lane& lane : lanes_) {
    if (lane.ready.empty()) {
      if (!lane.complete()) {
        return nullptr;
      }
    } else if (lowest == nullptr || KeyLess()(lane.ready.front().rest.front(), *lowest)) {
      lowest = lane.ready.front().rest.data();
    }
  }
  return lowest;
}

bool Slicer::cut(Slice& slice) {
  const Row* const lowest = lowest_key();
  if (lowest == nullptr) {
    return false;
  }
  const Row* bound = nullptr;
  for (const Lane& lane : lanes_) {
    if (const Row* const end = lane.first_end_beyond(*lowest)) {
      bound = bound == nullptr || KeyLess()(*end, *bound) ? end : bound;
    } else if (!lane.complete()) {
      if (lane.ready.size() < kLongKeyBatches) {
        return false;
      }
      long_key_.append(lowest->key());
      slice.number = slices_++;
      return cut_long_key(slice);
    }
  }
  const auto below_bound = [bound](const Row& row) { return bound == nullptr || KeyLess()(row, *bound); };
  lanes_[0].hand_out(below_bound, slice.pieces[0], slice.may_repeat);
  lanes_[1].hand_out(below_bound, slice.pieces[1], slice.may_repeat);
  slice.number = slices_++;
  slice.continues = false;
  return true;
}

bool Slicer::cut_long_key(Slice& slice) {
  const auto has_key = [this](const Row& row) { return row.key() == long_key_.view(); };
  lanes_[0].hand_out(has_key, slice.pieces[0], slice.may_repeat);
  lanes_[1].hand_out(has_key, slice.pieces[1], slice.may_repeat);
  slice.continues =
      std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.ready.empty() && !lane.complete(); });
  if (!slice.continues) {
    long_key_.clear();
  }
  return !slice.continues || !slice.pieces[0].empty() || !slice.pieces[1].empty();
}

Slicer::Lane* Slicer::lane_to_read() {
  // A last row that was left over does not count as being ahead.
  const auto lead = [](const Lane& lane) {
    return lane.load() - (!lane.ready.empty() && lane.ready.front().rest.size() == 1 ? 1 : 0);
  };
  Lane* chosen = nullptr;
  for (Lane& lane : lanes_) {
    if (!lane.exhausted && lane.load() < most_load_ && (chosen == nullptr || lead(lane) < lead(*chosen))) {
      chosen = &lane;
    }
  }
  return chosen;
}

void Slicer::read(Lane& lane, std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  ++lane.reading;
  lock.unlock();
  const std::shared_ptr<Batch> batch = spare_batch();
  const bool got = lane.stream.read(*batch, stop);
  const BatchOrder order = got ? examine_order(batch->rows) : BatchOrder{};
  lock.lock();
  if (got) {
    lane.early.emplace(batch->sequence, Arrival{.batch = batch, .order = order, .rest = batch->rows});
  } else {
    lane.exhausted = true;
  }
  for (; auto next = lane.early.extract(lane.due); ++lane.due) {
    Arrival& arrival = next.mapped();
    arrival.order.repeats = lane.check.accept(arrival.rest, arrival.order) || arrival.order.repeats;
    if (!arrival.rest.empty()) {
      lane.ready.push_back(std::move(arrival));
    }
  }
  // Last, so that a lane whose read failed never looks complete.
  --lane.reading;
  ++changes_;
  changed_.notify_all();
}

// The batch returns when its last slice is done, so the same few stay in the cache.
std::shared_ptr<Batch> Slicer::spare_batch() {
  std::unique_lock lock(spares_mutex_);
  std::unique_ptr<Batch> batch;
  if (spares_.empty()) {
    batch = std::make_unique<Batch>();
    spares_.reserve(++batches_);
  } else {
    batch = std::move(spares_.back());
    spares_.pop_back();
  }
  lock.unlock();
  return {batch.release(), [this](Batch* done) {
            done->clear();
            const std::scoped_lock guard(spares_mutex_);
            spares_.emplace_back(done);
          }};
}

}  // namespace rowdiff
