#pragma once

#include <cstdint>
#include <stop_token>
#include <thread>

namespace rowdiff {

// How long work may take to end after a signal.
enum class Patience : std::uint8_t {
  moment,     // under a second, whatever it waits for
  teardowns,  // until a later signal insists
};

// While it lives, SIGINT, SIGTERM or SIGHUP requests a stop instead, so that statements are
// cancelled and nothing is left behind. The program dies of that signal when this is destroyed, or when the
// patience runs out.
class DeferredSignals {
 public:
  explicit DeferredSignals(Patience patience = Patience::moment);
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

  std::stop_token stop() const { return stop_.get_token(); }

 private:
  void watch(Patience patience, const std::stop_token& ended);

  std::stop_source stop_;
  std::jthread watcher_;
};

// Ends the program as if the signal had never been caught or ignored.
[[noreturn]] void die_of(int signal);

}  // namespace rowdiff
