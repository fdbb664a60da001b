#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "base/input_files.h"
#include "base/parallel.h"
#include "base/words.h"

namespace rowdiff {
namespace {

[[noreturn]] void fail(std::string_view name, std::string_view action, std::string hint = {}) {
  throw Error(fmt::format("{}: cannot {}: {}", name, action, std::generic_category().message(errno)),
              std::move(hint));
}

template <class Call>
auto uninterrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) {
    result = call();
  }
  return result;
}

void wait_for(int descriptor, short event, const std::stop_token& stop) {
  constexpr int kMilliseconds = 50;
  pollfd request{.fd = descriptor, .events = event, .revents = 0};
  do {
    throw_if_cancelled(stop);
  } while (uninterrupted([&] { return ::poll(&request, 1, kMilliseconds); }) == 0);
}

// Where the file system has no nameless files (NFS), the file gets a hidden name.
int create_in(const std::string& folder, mode_t mode, std::optional<TemporaryPath>& name) {
  const int descriptor = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (descriptor >= 0 || errno != EOPNOTSUPP) {
    return descriptor;
  }
  return ::open(name.emplace(hidden_path_in(folder)).path().c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC,
                mode);
}

std::string resolved(const std::string& path) {
  std::error_code failure;
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
  if (failure) {
    throw Error(fmt::format("{}: cannot write: {}", path, failure.message()));
  }
  return target;
}

std::filesystem::path folder_of(const std::string& path) { return std::filesystem::path(path).parent_path(); }

}  // namespace

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
}

File File::open(const std::string& path) {
  const bool standard = path == "-";
  std::string name = standard ? "standard input" : path;
  const int descriptor = standard ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    fail(without_login(name), "open");
  }
  // A named pipe was opened without waiting for its writer. Reading waits, and that can be stopped.
  if (!standard) {
    ::fcntl(descriptor, F_SETFL, 0);
  }
  // A larger pipe wakes both ends less often, and a file is read further ahead. Each refuses the other's.
  constexpr int kPipeBytes = 1 << 20;
  ::fcntl(descriptor, F_SETPIPE_SZ, kPipeBytes);
  ::posix_fadvise(descriptor, 0, 0, POSIX_FADV_SEQUENTIAL);
  return {descriptor, std::move(name)};
}

File File::open_for_writing(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor < 0) {
    fail(path, "write");
  }
  return {descriptor, path};
}

File File::standard_output() {
  const int descriptor = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) {
    fail("standard output", "write");
  }
  return {descriptor, "standard output"};
}

File File::temporary(const std::string& folder) {
  std::optional<TemporaryPath> name;
  const int descriptor = create_in(folder, S_IRUSR | S_IWUSR, name);
  if (descriptor < 0) {
    fail(folder, "create a temporary file", "choose another folder with --temp-dir");
  }
  return {descriptor, fmt::format("temporary file in {} (--temp-dir)", folder)};
}

struct stat File::status() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) {
    fail(name_, "examine");
  }
  return status;
}

std::size_t File::read_some(char* to, std::size_t size, const std::stop_token& stop) {
  wait_for(descriptor_, POLLIN, stop);
  const ssize_t got = uninterrupted([&] { return ::read(descriptor_, to, size); });
  if (got < 0) {
    fail(name_, "read");
  }
  return static_cast<std::size_t>(got);
}

std::size_t File::read_at(std::uint64_t offset, char* to, std::size_t size) const {
  std::size_t done = 0;
  while (done < size) {
    const ssize_t got = uninterrupted(
        [&] { return ::pread(descriptor_, to + done, size - done, static_cast<off_t>(offset + done)); });
    if (got < 0) {
      fail(name_, "read");
    }
    if (got == 0) {
      break;
    }
    done += static_cast<std::size_t>(got);
  }
  return done;
}

void File::read_whole_at(std::uint64_t offset, char* to, std::size_t size) const {
  if (read_at(offset, to, size) != size) {
    throw Error(fmt::format("{}: became shorter while it was read", name_));
  }
}

void File::announce_read(std::uint64_t offset, std::uint64_t size) const {
  ::posix_fadvise(descriptor_, static_cast<off_t>(offset), static_cast<off_t>(size), POSIX_FADV_WILLNEED);
}

std::uint64_t File::position() const {
  const off_t offset = ::lseek(descriptor_, 0, SEEK_CUR);
  if (offset < 0) {
    fail(name_, "seek");
  }
  return static_cast<std::uint64_t>(offset);
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = uninterrupted([&] { return ::write(descriptor_, bytes.data(), bytes.size()); });
    if (put >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(put));
    } else if (errno == EAGAIN) {
      wait_for(descriptor_, POLLOUT, {});
    } else if (errno == EPIPE) {
      throw ClosedPipe(name_ + ": cannot write: its reader has left");
    } else {
      fail(name_, "write");
    }
  }
}

AtomicFile::AtomicFile(const std::string& path)
    : path_(resolved(path)), file_(create_in(folder_of(path_), DEFFILEMODE, staged_), path) {
  if (file_.descriptor_ < 0) {
    fail(path, "write");
  }
  if (struct stat old{}; ::stat(path_.c_str(), &old) == 0) {
    ::fchmod(file_.descriptor_, old.st_mode & ACCESSPERMS);
  }
}

bool AtomicFile::can_replace(const std::string& path) {
  // /dev/stdout and its kin name an open descriptor, even where that leads to a regular file.
  if (path.starts_with("/dev/std") || path.starts_with("/dev/fd/")) {
    return false;
  }
  struct stat status{};
  return ::stat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode);
}

void AtomicFile::commit() { move_together(std::array{stage()}); }

Move AtomicFile::stage() {
  if (!staged_) {
    const std::string nameless = fmt::format("/proc/self/fd/{}", file_.descriptor_);
    const std::string& name = staged_.emplace(hidden_path_in(folder_of(path_))).path();
    if (::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail(file_.name_, "write");
    }
  }
  // Network file systems report a failed write only on closing.
  if (::close(std::exchange(file_.descriptor_, -1)) != 0) {
    fail(file_.name_, "write");
  }
  return {.from = staged_->path(), .to = path_};
}

std::string read_file(const std::string& path) {
  File file = File::open(path);
  std::string text;
  std::array<char, 1 << 16> piece{};
  while (const std::size_t got = file.read_some(piece.data(), piece.size(), {})) {
    text.append(piece.data(), got);
  }
  return text;
}

std::string without_login(const std::string& path) {
  const int failure = errno;
  const std::string lower = ascii_lower(path);
  std::string shown = path;
  if (lower.find('=') != std::string::npos &&
      (lower.find("pass") != std::string::npos || lower.find("pwd") != std::string::npos)) {
    shown = path.substr(0, path.find('=')) + "=***";
  }
  if (const std::size_t at = shown.rfind('@'); at != std::string::npos && shown.find_first_of(":/") < at) {
    shown = "***" + shown.substr(at);
  }
  errno = failure;
  return shown;
}

bool same_file(const std::string& one, const std::string& other) {
  const std::optional<FileId> id = regular_file_id(one);
  return id && id == regular_file_id(other);
}

}  // namespace rowdiff
