#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <stop_token>
#include <utility>
#include <vector>

#include "base/parallel.h"

namespace rowdiff {

// Takes numbered items from several threads and passes them to one consumer in order, from 0 without gaps.
// The consumer runs on whichever thread brings the item that is due.
template <class Item>
class Sequencer {
 public:
  // At most `window` items wait for their turn.
  Sequencer(std::size_t window, std::function<void(Item&)> consume)
      : window_(window), consume_(std::move(consume)) {}

  // Afterwards `item` is one that has been consumed, or a new one: clear it and use it again.
  void put(std::uint64_t number, Item& item, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    wait(lock, stop, [&] { return number <= due_ + window_; });
    if (number != due_) {
      waiting_.emplace(number, std::exchange(item, take_spare()));
      return;
    }
    consume_unlocked(lock, item);
    while (auto next = waiting_.extract(++due_)) {
      advanced_.notify_all();
      consume_unlocked(lock, next.mapped());
      spare_.push_back(std::move(next.mapped()));
    }
    advanced_.notify_all();
  }

  // Consumes an early part of item `number`, once it is due. `put` brings the last part.
  void put_part(std::uint64_t number, Item& part, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    wait(lock, stop, [&] { return number == due_; });
    consume_unlocked(lock, part);
  }

 private:
  template <class Ready>
  void wait(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, Ready ready) {
    if (!advanced_.wait(lock, stop, ready)) {
      throw Cancelled();
    }
  }

  void consume_unlocked(std::unique_lock<std::mutex>& lock, Item& item) {
    lock.unlock();
    consume_(item);
    lock.lock();
  }

  Item take_spare() {
    Item item;
    if (!spare_.empty()) {
      item = std::move(spare_.back());
      spare_.pop_back();
    }
    return item;
  }

  const std::size_t window_;
  const std::function<void(Item&)> consume_;
  std::mutex mutex_;
  std::condition_variable_any advanced_;
  std::map<std::uint64_t, Item> waiting_;
  std::vector<Item> spare_;
  std::uint64_t due_ = 0;
};

}  // namespace rowdiff
