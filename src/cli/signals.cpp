#include "cli/signals.h"

#include <semaphore.h>

#include <array>
#include <atomic>
#include <csignal>

namespace rowdiff {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP, SIGPIPE};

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

// Those that the parent has us ignore stay ignored.
void replace_handlers(void (*old_handler)(int), void (*new_handler)(int)) {
  for (const int signal : kSignals) {
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (action.sa_handler == old_handler) {
      action.sa_handler = new_handler;
      // Nobody insists by closing a pipe twice.
      action.sa_flags = SA_RESTART | (signal == SIGPIPE ? 0 : static_cast<int>(SA_RESETHAND));
      ::sigaction(signal, &action, nullptr);
    }
  }
}

}  // namespace

DeferredSignals::DeferredSignals() {
  ::sem_init(&caught().posted, 0, 0);
  waiter_ = std::thread([this] {
    while (::sem_wait(&caught().posted) != 0) {
    }
    stop_.request_stop();
  });
  replace_handlers(SIG_DFL, note);
}

DeferredSignals::~DeferredSignals() {
  replace_handlers(note, SIG_DFL);
  ::sem_post(&caught().posted);
  waiter_.join();
  if (const int signal = caught().signal) {
    std::raise(signal);
  }
}

}  // namespace rowdiff
