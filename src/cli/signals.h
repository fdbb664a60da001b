#pragma once

#include <stop_token>
#include <thread>

namespace rowdiff {

// While it lives, a signal that would end the program requests a stop instead, so that teardowns can run.
// The program dies of that signal when this is destroyed, or at once when the signal comes again.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  std::stop_token stop() const { return stop_.get_token(); }

 private:
  std::stop_source stop_;
  std::thread waiter_;
};

}  // namespace rowdiff
