#pragma once

#include <exception>
#include <functional>
#include <stop_token>

namespace rowdiff {

// Thrown by work that was told to stop. It is never the first cause of a failure.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "cancelled"; }
};

inline void throw_if_cancelled(const std::stop_token& stop) {
  if (stop.stop_requested()) {
    throw Cancelled();
  }
}

// Runs `work(0)` to `work(workers - 1)` side by side, one of them on this thread. The first exception
// requests `stop`, which every wait inside `work` has to watch, and is thrown again once all have ended.
void run_parallel(unsigned workers, std::stop_source stop, const std::function<void(unsigned)>& work);

}  // namespace rowdiff
