#include "base/deadline.h"

#include <doctest/doctest.h>

#include <atomic>
#include <thread>
#include <vector>

namespace rowdiff::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a sleep that nothing stops runs its course") {
  CHECK(sleep_unless_stopped(1ms, std::stop_source().get_token()));
}

// Whoever is told otherwise cuts a sound connection, or reports a time-out.
TEST_CASE("a sleep that is stopped just as it starts has not run its course") {
  constexpr int kTries = 2'000;
  std::vector<std::stop_source> stops(kTries);
  std::atomic<int> starting = -1;
  int slept = 0;
  std::jthread sleeper([&] {
    for (const std::stop_source& stop : stops) {
      ++starting;
      slept += sleep_unless_stopped(1h, stop.get_token()) ? 1 : 0;
    }
  });
  for (int turn = 0; turn < kTries; ++turn) {
    while (starting < turn) {
      std::this_thread::yield();
    }
    // The request comes at another point each time.
    for (int delay = turn % 256; delay > 0 && starting == turn; --delay) {
    }
    stops[turn].request_stop();
  }
  sleeper.join();
  CHECK(slept == 0);
}

}  // namespace
}  // namespace rowdiff::test
