#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "row/order_check.h"
#include "row/source.h"

namespace rowdiff {

// Both sides' rows for a range of keys.
struct Slice {
  struct Piece {
    std::span<const Row> rows;
    std::shared_ptr<const Batch> batch;
  };

  std::uint64_t number = 0;
  std::array<std::vector<Piece>, 2> pieces;  // by side
  bool may_repeat = false;                   // false if no key occurs twice on a side
  // The slice is one key with too many rows to hold. Ask `more` for the rest.
  bool continues = false;
};

// Cuts two streams in key order into slices that threads merge side by side. A thread that finds no slice
// ready reads the next batch of the side that is behind. The order of both streams is verified.
class Slicer {
 public:
  Slicer(RowStream& a, const SideRows& rows_a, RowStream& b, const SideRows& rows_b, unsigned threads);

  // False when all rows have been handed out. Throws OutOfOrder.
  bool next(Slice& slice, const std::stop_token& stop) { return fill(slice, false, stop); }
  // Replaces the rows of a slice that continues by the next ones with its key.
  void more(Slice& slice, const std::stop_token& stop) { fill(slice, true, stop); }

 private:
  struct Arrival {
    std::shared_ptr<Batch> batch;
    BatchOrder order;
    std::span<const Row> rest;  // not yet in a slice; never empty in `ready`
  };

  struct Lane {
    RowStream& stream;
    OrderCheck check;
    std::map<std::uint64_t, Arrival> early;  // by sequence, while an earlier batch is being read
    std::deque<Arrival> ready;
    std::uint64_t due = 0;
    unsigned reading = 0;
    bool exhausted = false;

    bool complete() const { return exhausted && reading == 0; }
    std::size_t load() const { return ready.size() + early.size() + reading; }
    const Row* first_end_beyond(const Row& key) const;
    template <class Belongs>
    void hand_out(Belongs belongs, std::vector<Slice::Piece>& pieces, bool& may_repeat);
  };

  bool fill(Slice& slice, bool continuing, const std::stop_token& stop);
  const Row* lowest_key() const;
  bool cut(Slice& slice);
  bool cut_long_key(Slice& slice);
  Lane* lane_to_read();
  void read(Lane& lane, std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  std::shared_ptr<Batch> spare_batch();

  const std::size_t most_load_;
  std::mutex spares_mutex_;
  std::vector<std::unique_ptr<Batch>> spares_;  // with room for all, since a destructor adds to it
  std::size_t batches_ = 0;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t changes_ = 0;
  std::array<Lane, 2> lanes_;
  std::uint64_t slices_ = 0;
  Buffer long_key_;  // the key of the slice that continues; empty without one
};

}  // namespace rowdiff
