#pragma once

#include <functional>
#include <memory>

namespace rowdiff::db {

// The sockets of one connection. No client library gives up on a server that has stopped answering, and a
// request to cancel waits for that server too. Shutting the sockets down ends both waits with an error.
// Safe from several threads.
class Sockets {
 public:
  Sockets();
  Sockets(const Sockets&) = delete;
  Sockets& operator=(const Sockets&) = delete;
  ~Sockets();

  void claim(int descriptor);
  // For a driver that does not tell: claims the sockets that appear meanwhile and that no other claims.
  void claim_opened_by(const std::function<void()>& connect);

  // Runs `request`, which may open a socket of its own to the server, unless the connection is cut.
  void send_cancel(const std::function<void()>& request);
  // Shuts down the claimed sockets, and those of a request to cancel that is under way.
  void cut();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rowdiff::db
