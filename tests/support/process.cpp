#include "support/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <stdexcept>
#include <system_error>

namespace rowdiff::test {
namespace {

constexpr int kPatienceMilliseconds = 120'000;

class Pipe {
 public:
  Pipe() {
    if (::pipe2(ends_.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "pipe");
    }
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    close_reader();
    close_writer();
  }

  // Negative once closed, which `poll` passes over.
  int reader() const { return ends_[0]; }
  int writer() const { return ends_[1]; }
  void close_reader() { close_end(ends_[0]); }
  void close_writer() { close_end(ends_[1]); }

  void read_into(std::string& text) {
    std::array<char, PIPE_BUF> block{};
    const ssize_t size = ::read(reader(), block.data(), block.size());
    if (size > 0) {
      text.append(block.data(), size);
    } else {
      close_reader();
    }
  }

  // Writes no more than a writable pipe takes without blocking.
  void write_from(std::string_view& text) {
    const std::string_view block = text.substr(0, PIPE_BUF);
    const ssize_t size = ::write(writer(), block.data(), block.size());
    text.remove_prefix(size < 0 ? text.size() : size);
    if (text.empty()) {
      close_writer();
    }
  }

 private:
  static void close_end(int& end) {
    if (end >= 0) {
      ::close(end);
      end = -1;
    }
  }

  std::array<int, 2> ends_{};
};

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> entries;
  for (char* const* inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string entry = *inherited;
    if (!changes.contains(entry.substr(0, entry.find('=')))) {
      entries.push_back(entry);
    }
  }
  for (const auto& [name, value] : changes) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> null_terminated(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

pid_t spawn(const Command& command, const Pipe& in, const Pipe& out, const Pipe& err) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_with(command.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.reader(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.writer(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.writer(), STDERR_FILENO);
  if (!command.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  }

  // A program that leaves its input unread must not end the test, yet keeps its own SIGPIPE.
  std::signal(SIGPIPE, SIG_IGN);
  sigset_t restored;
  sigemptyset(&restored);
  sigaddset(&restored, SIGPIPE);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &restored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  pid_t child = 0;
  const int error = ::posix_spawnp(&child, arguments.at(0).c_str(), &actions, &attributes,
                                   null_terminated(arguments).data(), null_terminated(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
  }
  return child;
}

int wait_for(pid_t child) {
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

Outcome run(const Command& command) {
  Pipe in;
  Pipe out;
  Pipe err;
  const pid_t child = spawn(command, in, out, err);
  in.close_reader();
  out.close_writer();
  err.close_writer();

  Outcome outcome;
  std::string_view input = command.input;
  while (out.reader() >= 0 || err.reader() >= 0) {
    std::array<pollfd, 3> waits{{{.fd = in.writer(), .events = POLLOUT},
                                 {.fd = out.reader(), .events = POLLIN},
                                 {.fd = err.reader(), .events = POLLIN}}};
    if (::poll(waits.data(), waits.size(), kPatienceMilliseconds) == 0) {
      ::kill(child, SIGKILL);
      wait_for(child);
      throw std::runtime_error(fmt::format("{} hangs: {}", command.arguments[0], outcome.err));
    }
    if (waits[0].revents != 0) {
      in.write_from(input);
    }
    if (waits[1].revents != 0) {
      out.read_into(outcome.out);
    }
    if (waits[2].revents != 0) {
      err.read_into(outcome.err);
    }
  }
  in.close_writer();
  outcome.status = wait_for(child);
  return outcome;
}

std::string build_path(std::string_view name) { return fmt::format("{}/{}", ROWDIFF_BUILD_ROOT, name); }

std::string source_path(std::string_view name) { return fmt::format("{}/{}", ROWDIFF_SOURCE_ROOT, name); }

}  // namespace rowdiff::test
