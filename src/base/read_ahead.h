#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "base/parallel.h"

namespace rowdiff {

// Runs a producer that is serial by nature (a pipe, a cursor) on a thread of its own, at most `depth` items
// ahead of its consumers. Items are swapped, not copied, so their memory goes round.
template <class Item>
class ReadAhead {
 public:
  // Refills the item, or returns false at the end. Whatever it waits for has to watch the token, which the
  // destructor triggers.
  using Producer = std::function<bool(Item&, const std::stop_token&)>;

  ReadAhead(std::size_t depth, Producer produce)
      : depth_(depth),
        produce_(std::move(produce)),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  // Swaps the next item into `item` and returns its number, from 0; nothing at the end. A failure of the
  // producer is thrown here, to every caller. Safe from several threads.
  std::optional<std::uint64_t> next(Item& item, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return !ready_.empty() || ended_; })) {
      throw Cancelled();
    }
    if (ready_.empty()) {
      if (failure_) {
        std::rethrow_exception(failure_);
      }
      return std::nullopt;
    }
    spare_.push_back(std::exchange(item, std::move(ready_.front())));
    ready_.pop_front();
    changed_.notify_all();
    return taken_++;
  }

 private:
  void run(const std::stop_token& stop) {
    std::exception_ptr failure;
    try {
      while (produce_one(stop)) {
      }
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
    ended_ = true;
    changed_.notify_all();
  }

  bool produce_one(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return ready_.size() < depth_; });
    throw_if_cancelled(stop);
    Item item;
    if (!spare_.empty()) {
      item = std::move(spare_.back());
      spare_.pop_back();
    }
    lock.unlock();
    if (!produce_(item, stop)) {
      return false;
    }
    lock.lock();
    ready_.push_back(std::move(item));
    changed_.notify_all();
    return true;
  }

  const std::size_t depth_;
  const Producer produce_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Item> ready_;
  std::vector<Item> spare_;
  std::uint64_t taken_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;  // last, so that it starts after and ends before the rest
};

}  // namespace rowdiff
