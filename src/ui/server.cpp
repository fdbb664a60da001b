#include "ui/server.h"

#include <fmt/core.h>
#include <httplib.h>
#include <unistd.h>

#include <array>
#include <optional>
#include <thread>

#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff::ui {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kMostBodyBytes = std::size_t{2} << 20;
// With the headers, among which a browser sends the cookies of every other local server.
constexpr std::size_t kMostRequestBytes = kMostBodyBytes + (std::size_t{256} << 10);

std::string random_token() {
  std::array<std::uint64_t, 2> bits{};
  if (::getentropy(bits.data(), sizeof bits) != 0) {
    throw Error("the system gives no random numbers");
  }
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

// In a time that does not tell where they differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  unsigned differences = text.size() < secret.size() ? 1 : 0;
  for (std::size_t i = 0; i < std::min(text.size(), secret.size()); ++i) {
    differences |= static_cast<unsigned char>(text[i] ^ secret[i]);
  }
  return differences == 0;
}

// The library would read headers without end.
class CappedStream final : public httplib::Stream {
 public:
  explicit CappedStream(httplib::Stream& stream) : stream_(stream) {}

  ssize_t read(char* to, std::size_t size) override {
    const ssize_t got = left_ == 0 ? -1 : stream_.read(to, std::min(size, left_));
    left_ -= std::max<ssize_t>(got, 0);
    return got;
  }
  ssize_t write(const char* from, std::size_t size) override { return stream_.write(from, size); }
  bool is_readable() const override { return stream_.is_readable(); }
  bool is_writable() const override { return stream_.is_writable(); }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& ip, int& port) const override {
    stream_.get_local_ip_and_port(ip, port);
  }
  socket_t socket() const override { return stream_.socket(); }

 private:
  httplib::Stream& stream_;
  std::size_t left_ = kMostRequestBytes;
};

// One request for each connection, so that the unread body of a refused one is never taken for the next.
class PlainServer final : public httplib::Server {
  bool process_and_close_socket(socket_t socket) override {
    constexpr time_t kReadSeconds = 2;
    constexpr time_t kWriteSeconds = 60;
    // On loopback, compressing takes longer than sending.
    const auto whole_and_plain = [](httplib::Request& request) {
      request.headers.erase("Accept-Encoding");
      request.ranges.clear();
    };
    const bool served = httplib::detail::process_client_socket(
        socket, kReadSeconds, 0, kWriteSeconds, 0, [&](httplib::Stream& stream) {
          CappedStream capped(stream);
          bool closed = false;
          return process_request(capped, true, closed, whole_and_plain);
        });
    ::close(socket);
    return served;
  }
};

std::optional<Reply> refusal(const httplib::Request& request, const std::string& root, int port) {
  const auto refuse = [](int status, std::string_view why) {
    return Reply{.status = status, .type = "text/plain", .body = fmt::format("{}\n", why)};
  };
  // Another site can make its own name lead here.
  const std::string host = request.get_header_value("Host");
  if (host != fmt::format("{}:{}", kLoopback, port) && host != fmt::format("localhost:{}", port)) {
    return refuse(403, "This server answers only to its own address.");
  }
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    return refuse(403, "This server answers only to its own page.");
  }
  if (!starts_with_secret(request.path, root)) {
    return refuse(403, "Open the whole address that `rowdiff ui` printed.");
  }
  if (request.method == "GET") {
    return std::nullopt;
  }
  if (request.method != "POST") {
    return refuse(405, "This server takes GET and POST.");
  }
  // A compressed body could be of any size.
  std::size_t size = 0;
  if (!parse_whole(request.get_header_value("Content-Length"), size) ||
      request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
    return refuse(411, "A request has to be plain, and to state its length.");
  }
  return size > kMostBodyBytes ? std::optional(refuse(413, "The request is too large.")) : std::nullopt;
}

void send(const Reply& reply, httplib::Response& response, const std::stop_token& stop) {
  response.status = reply.status;
  if (!reply.download) {
    response.set_content(reply.body, reply.type);
    return;
  }
  response.set_header("Content-Disposition", "attachment");
  const auto send_part = [file = reply.download, stop](std::size_t offset, std::size_t size,
                                                       httplib::DataSink& sink) {
    std::string part(std::min(size, std::size_t{1} << 18), '\0');
    try {
      file->read_whole_at(offset, part.data(), part.size());
    } catch (const Error&) {
      return false;  // the browser sees that the download is short
    }
    return !stop.stop_requested() && sink.write(part.data(), part.size());
  };
  response.set_content_provider(reply.download->status().st_size, reply.type, send_part);
}

httplib::Headers protective_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
           "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
          {"Cache-Control", "no-store"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "same-origin"},
          {"X-Content-Type-Options", "nosniff"}};
}

}  // namespace

void serve(const std::function<Reply(const Call&)>& answer,
           const std::function<void(const std::string&)>& listening, const std::stop_token& stop) {
  PlainServer server;
  server.set_socket_options([](socket_t) {});  // by default, other programs could share the port
  server.set_tcp_nodelay(true);
  server.set_default_headers(protective_headers());
  const int port = server.bind_to_any_port(kLoopback);
  if (port < 0) {
    throw Error(fmt::format("cannot listen on {}", kLoopback));
  }
  const std::string root = fmt::format("/{}/", random_token());

  using Verdict = httplib::Server::HandlerResponse;
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    const std::optional<Reply> refused = refusal(request, root, port);
    if (refused) {
      send(*refused, response, stop);
    }
    return refused ? Verdict::Handled : Verdict::Unhandled;
  });
  const httplib::Server::Handler handle = [&](const httplib::Request& request, httplib::Response& response) {
    send(answer({.method = request.method,
                 .path = request.path.substr(root.size()),
                 .parameters = {request.params.begin(), request.params.end()},
                 .body = request.body}),
         response, stop);
  };
  server.Get(".*", handle).Post(".*", handle);

  listening(fmt::format("http://{}:{}{}", kLoopback, port, root));
  std::jthread stopper;
  const std::stop_callback on_stop(stop, [&] {
    // The library overlooks a stop that comes before its loop has begun.
    stopper = std::jthread([&](const std::stop_token& ended) {
      while (!server.is_running() && !ended.stop_requested()) {
        std::this_thread::yield();
      }
      if (!ended.stop_requested()) {
        server.stop();
      }
    });
  });
  if (!server.listen_after_bind()) {
    throw Error("the server can accept no more connections");
  }
}

}  // namespace rowdiff::ui
