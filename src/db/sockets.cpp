#include "db/sockets.h"

#include <sys/socket.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

namespace rowdiff::db {
namespace {

// A descriptor may be closed and used again, so a socket goes by its inode.
using Descriptors = std::map<ino_t, int>;

// By its name, since the descriptor may be another thread's to close.
std::optional<ino_t> socket_at(int descriptor) {
  struct stat status{};
  const std::string name = "/proc/self/fd/" + std::to_string(descriptor);
  return ::stat(name.c_str(), &status) == 0 && S_ISSOCK(status.st_mode) ? std::optional(status.st_ino)
                                                                        : std::nullopt;
}

Descriptors open_sockets() {
  Descriptors sockets;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = std::stoi(entry.path().filename());
    if (const auto socket = socket_at(descriptor)) {
      sockets.emplace(*socket, descriptor);
    }
  }
  return sockets;
}

// Unlike getpeername, SO_PEERNAME answers while the socket is still connecting. It wants the exact size.
std::string peer_of(int descriptor) {
  std::string address(sizeof(sockaddr_storage), '\0');
  socklen_t size = address.size();
  if (::getpeername(descriptor, reinterpret_cast<sockaddr*>(address.data()), &size) != 0 &&
      (::getsockname(descriptor, reinterpret_cast<sockaddr*>(address.data()), &size) != 0 ||
       ::getsockopt(descriptor, SOL_SOCKET, SO_PEERNAME, address.data(), &size) != 0)) {
    return "";
  }
  return address.substr(0, size);
}

struct Claims {
  std::mutex mutex;  // also guards the state of every connection
  std::map<ino_t, const Sockets*> owners;
};

Claims& claims() {
  static Claims instance;
  return instance;
}

}  // namespace

struct Sockets::State {
  Descriptors claimed;
  std::set<std::string> peers;
  unsigned requests = 0;  // to cancel, under way
  Descriptors before_requests;
  bool cut = false;
};

Sockets::Sockets() : state_(std::make_unique<State>()) {}

Sockets::~Sockets() {
  const std::scoped_lock lock(claims().mutex);
  std::erase_if(claims().owners, [&](const auto& claim) { return claim.second == this; });
}

void Sockets::claim(int descriptor) {
  if (const auto socket = socket_at(descriptor)) {
    const std::scoped_lock lock(claims().mutex);
    claims().owners.insert_or_assign(*socket, this);
    state_->claimed.emplace(*socket, descriptor);
    state_->peers.insert(peer_of(descriptor));
  }
}

void Sockets::claim_opened_by(const std::function<void()>& connect) {
  const Descriptors before = open_sockets();
  connect();
  const std::scoped_lock lock(claims().mutex);
  for (const auto& [socket, descriptor] : open_sockets()) {
    if (!before.contains(socket) && claims().owners.try_emplace(socket, this).second) {
      state_->claimed.emplace(socket, descriptor);
      state_->peers.insert(peer_of(descriptor));
    }
  }
}

void Sockets::send_cancel(const std::function<void()>& request) {
  std::unique_lock lock(claims().mutex);
  if (state_->cut) {
    return;
  }
  if (state_->requests++ == 0) {
    state_->before_requests = open_sockets();
  }
  lock.unlock();
  request();
  lock.lock();
  --state_->requests;
}

void Sockets::cut() {
  const std::scoped_lock lock(claims().mutex);
  state_->cut = true;
  for (const auto& [socket, descriptor] : state_->requests > 0 ? open_sockets() : state_->claimed) {
    const auto claim = claims().owners.find(socket);
    const bool ours = claim != claims().owners.end() ? claim->second == this
                                                     : !state_->before_requests.contains(socket) &&
                                                           state_->peers.contains(peer_of(descriptor));
    if (ours && socket_at(descriptor) == socket) {
      ::shutdown(descriptor, SHUT_RDWR);
    }
  }
}

}  // namespace rowdiff::db
