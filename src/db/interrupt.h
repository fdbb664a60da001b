#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <thread>

#include "db/connection.h"
#include "db/database.h"

// Ending the wait for a server.
namespace rowdiff::db {

// Cancels whatever the connection runs, again and again, until `done` is requested.
void keep_cancelling(Connection& connection, const std::stop_token& done);

// Once `stop` is requested, it keeps cancelling for as long as it lives.
class Interrupter {
 public:
  Interrupter(Connection& connection, const std::stop_token& stop);

 private:
  std::jthread canceller_;
  std::stop_callback<std::function<void()>> start_;
};

// Connects, and has the statements follow `stop`. No client library can be told to stop connecting, so after
// a stop this throws Cancelled and leaves the attempt to end on a thread of its own.
std::shared_ptr<Database> connect_until(const std::stop_token& stop, const ConnectSettings& settings,
                                        Observer& observer);

}  // namespace rowdiff::db
