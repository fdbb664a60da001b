#include "base/deadline.h"

#include <condition_variable>
#include <mutex>

namespace rowdiff {

Deadline::Deadline(std::optional<std::chrono::nanoseconds> time, const std::stop_token& outer)
    : stop_(outer), token_(time ? stop_.source().get_token() : outer) {
  if (time) {
    timer_ = std::jthread([this, time = *time](const std::stop_token& ended) {
      if (sleep_unless_stopped(time, ended)) {
        expired_ = true;
        std::stop_source(stop_.source()).request_stop();
      }
    });
  }
}

bool sleep_unless_stopped(std::chrono::nanoseconds time, const std::stop_token& stop) {
  constexpr std::chrono::nanoseconds kLongest = std::chrono::years(100);  // the clock would overflow
  std::mutex mutex;
  std::unique_lock lock(mutex);
  // The result is no guide: for a stop that comes as the wait begins, libstdc++ does not ask the predicate.
  std::condition_variable_any().wait_for(lock, stop, std::min(time, kLongest), [] { return false; });
  return !stop.stop_requested();
}

}  // namespace rowdiff
