#include "cli/signals.h"

#include <semaphore.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "base/deadline.h"
#include "base/temporary_path.h"

namespace rowdiff {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
// Leaves the rest of a second for the system to take the program down.
constexpr std::chrono::milliseconds kMoment(700);

struct Caught {
  std::atomic<int> signal = 0;
  sem_t posted{};
};

Caught& caught() {
  static Caught instance;
  return instance;
}

void note(int signal) {
  caught().signal = signal;
  ::sem_post(&caught().posted);
}

void wait_for_post() {
  while (::sem_wait(&caught().posted) != 0) {
  }
}

// Those that the parent has us ignore stay ignored.
void replace_handlers(void (*old_handler)(int), void (*new_handler)(int)) {
  for (const int signal : kSignals) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == old_handler) {
      action.sa_handler = new_handler;
      action.sa_flags = SA_RESTART;
      ::sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace

DeferredSignals::DeferredSignals(Patience patience) {
  ::sem_init(&caught().posted, 0, 0);
  watcher_ = std::jthread([this, patience](const std::stop_token& ended) { watch(patience, ended); });
  replace_handlers(SIG_DFL, note);
}

DeferredSignals::~DeferredSignals() {
  replace_handlers(note, SIG_DFL);
  watcher_.request_stop();
  ::sem_post(&caught().posted);
  watcher_.join();
  if (const int signal = caught().signal) {
    die_of(signal);
  }
}

void DeferredSignals::watch(Patience patience, const std::stop_token& ended) {
  wait_for_post();
  if (ended.stop_requested()) {
    return;
  }
  stop_.request_stop();
  sleep_unless_stopped(kMoment, ended);
  // Those that came meanwhile do not insist: `timeout`, for one, sends each signal twice.
  while (::sem_trywait(&caught().posted) == 0) {
  }
  if (patience == Patience::teardowns && !ended.stop_requested()) {
    wait_for_post();
  }
  if (!ended.stop_requested()) {
    die_of(caught().signal);
  }
}

void die_of(int signal) {
  remove_temporary_paths();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  // A container's first process does not die of a signal that it sends itself.
  constexpr int kShellOffset = 128;
  std::_Exit(kShellOffset + signal);
}

}  // namespace rowdiff
