#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <thread>

#include "db/connection.h"
#include "db/database.h"

// Ending the wait for a server.
namespace rowdiff::db {

// What a server gets to react to a request to cancel, and to end a transaction or a session.
constexpr std::chrono::seconds kTimeToCancel(2);
constexpr std::chrono::seconds kTimeToPart(60);

// Cuts the connection once the time is up, unless the thread was stopped before.
std::jthread cut_after(std::chrono::nanoseconds time, Connection& connection);

// Cancels whatever the connection runs, again and again, until the thread is stopped.
std::jthread keep_cancelling(Connection& connection);

// Once `stop` is requested, it keeps cancelling for as long as it lives. Where the work is given up for good,
// `patience` says when to cut the connection.
class Interrupter {
 public:
  Interrupter(Connection& connection, const std::stop_token& stop,
              std::optional<std::chrono::nanoseconds> patience = std::nullopt);

 private:
  std::jthread cutter_;  // first, since the canceller may need it to end
  std::jthread canceller_;
  std::stop_callback<std::function<void()>> start_;
};

// Connects, and has the statements follow `stop`. No client library can be told to stop connecting, so after
// a stop this throws Cancelled and leaves the attempt to end on a thread of its own.
std::shared_ptr<Database> connect_until(const std::stop_token& stop, const ConnectSettings& settings,
                                        Observer& observer);

}  // namespace rowdiff::db
