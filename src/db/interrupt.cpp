#include "db/interrupt.h"

#include <condition_variable>
#include <mutex>

#include "base/deadline.h"
#include "base/parallel.h"

namespace rowdiff::db {
namespace {

// What the thread that connects shares with the one that waits. It may outlive the real observer.
class Attempt final : public Observer {
 public:
  explicit Attempt(Observer& observer) : observer_(&observer) {}

  void notice(std::string_view text) override { relay(&Observer::notice, text); }
  void detail(std::string_view text) override { relay(&Observer::detail, text); }

  void connect(const ConnectSettings& settings) {
    try {
      database_ = Database::connect(settings, *this);
    } catch (...) {
      failure_ = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  }

  Database& wait(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait(lock, stop, [&] { return ended_; })) {
      observer_ = nullptr;
      throw Cancelled();
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    return *database_;
  }

 private:
  void relay(void (Observer::*call)(std::string_view), std::string_view text) {
    const std::scoped_lock lock(mutex_);
    if (observer_ != nullptr) {
      (observer_->*call)(text);
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  Observer* observer_;
  bool ended_ = false;
  std::exception_ptr failure_;
  std::unique_ptr<Database> database_;
};

// These threads only shorten a wait, and are started where nothing may throw.
template <class Work>
std::jthread start_if_possible(Work work) noexcept {
  try {
    return std::jthread(std::move(work));
  } catch (const std::exception&) {
    return {};
  }
}

}  // namespace

std::jthread cut_after(std::chrono::nanoseconds time, Connection& connection) {
  return start_if_possible([time, &connection](const std::stop_token& done) {
    // A request to cancel may go on to open another socket.
    for (auto wait = time; sleep_unless_stopped(wait, done); wait = std::chrono::milliseconds(100)) {
      connection.sockets().cut();
    }
  });
}

// Most statements end by themselves within the first wait. A request that falls between two is lost.
std::jthread keep_cancelling(Connection& connection) {
  return start_if_possible([&connection](const std::stop_token& done) {
    for (std::chrono::milliseconds wait(20); sleep_unless_stopped(wait, done);
         wait = std::min(2 * wait, std::chrono::milliseconds(1000))) {
      connection.cancel();
    }
  });
}

Interrupter::Interrupter(Connection& connection, const std::stop_token& stop,
                         std::optional<std::chrono::nanoseconds> patience)
    : start_(stop, [this, &connection, patience] {
        if (patience) {
          cutter_ = cut_after(*patience, connection);
        }
        canceller_ = keep_cancelling(connection);
      }) {}

std::shared_ptr<Database> connect_until(const std::stop_token& stop, const ConnectSettings& settings,
                                        Observer& observer) {
  if (!stop.stop_possible()) {
    return Database::connect(settings, observer);
  }
  const auto attempt = std::make_shared<Attempt>(observer);
  std::thread thread([attempt, settings] { attempt->connect(settings); });
  try {
    Database& database = attempt->wait(stop);
    database.follow(stop);
    thread.join();
    return {attempt, &database};
  } catch (...) {
    stop.stop_requested() ? thread.detach() : thread.join();
    throw;
  }
}

}  // namespace rowdiff::db
