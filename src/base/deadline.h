#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

namespace rowdiff {

// A stop of some work's own, which is also requested whenever an outer one is.
class LinkedStop {
 public:
  explicit LinkedStop(const std::stop_token& outer) : link_(outer, [this] { source_.request_stop(); }) {}

  const std::stop_source& source() const { return source_; }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
};

// A stop that is requested with an outer one, or once the time is up.
class Deadline {
 public:
  Deadline(std::optional<std::chrono::nanoseconds> time, const std::stop_token& outer);

  // Without a time this is the outer token, so work that nobody can stop need not watch it.
  const std::stop_token& token() const { return token_; }
  bool expired() const { return expired_; }

 private:
  LinkedStop stop_;
  std::stop_token token_;
  std::atomic<bool> expired_ = false;
  std::jthread timer_;  // last, so that it ends before the rest
};

class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Returns false as soon as `stop` is requested.
bool sleep_unless_stopped(std::chrono::nanoseconds time, const std::stop_token& stop);

}  // namespace rowdiff
