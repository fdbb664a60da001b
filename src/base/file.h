#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/temporary_path.h"
#include "rowdiff/error.h"

namespace rowdiff {

// The reader of a pipe has left.
class ClosedPipe final : public Error {
 public:
  using Error::Error;
};

// Somewhere to put bytes, in order. Throws Error if they cannot be kept.
class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual void write(std::string_view bytes) = 0;
};

// An open file. All file I/O goes through here, and every failure is an Error that names the file.
class File final : public ByteSink {
 public:
  // "-" is standard input.
  static File open(const std::string& path);
  // For what cannot be replaced in one step: devices and pipes.
  static File open_for_writing(const std::string& path);
  static File standard_output();
  // A private file in `folder` that has no name, so it is gone however the program ends.
  static File temporary(const std::string& folder);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File() override;

  const std::string& name() const { return name_; }
  struct stat status() const;

  // Waits for at least one byte; zero is the end. Throws Cancelled once `stop` is requested.
  std::size_t read_some(char* to, std::size_t size, const std::stop_token& stop);
  // Returns less than `size` only at the end of the file. Safe from several threads.
  std::size_t read_at(std::uint64_t offset, char* to, std::size_t size) const;
  void read_whole_at(std::uint64_t offset, char* to, std::size_t size) const;
  // Has the system start on bytes that will be read soon.
  void announce_read(std::uint64_t offset, std::uint64_t size) const;
  std::uint64_t position() const;
  void write(std::string_view bytes) override;

 private:
  friend class AtomicFile;
  friend class Mapping;

  File(int descriptor, std::string name);

  int descriptor_;
  std::string name_;
};

// An output that appears at its path whole, on `commit`, or not at all. It keeps the permissions of the
// file that it replaces, and follows a symbolic link.
class AtomicFile final : public ByteSink {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  // False for a device or a pipe, which has to be written in place.
  static bool can_replace(const std::string& path);

  void write(std::string_view bytes) override { file_.write(bytes); }
  void commit();
  // In place of `commit`: the file is complete, and this move makes it appear.
  Move stage();

 private:
  std::string path_;
  std::optional<TemporaryPath> staged_;  // empty while the file has no name
  File file_;
};

std::string read_file(const std::string& path);

// A path that leads to no file may be a connection string, `user=me password=...` or `me/...@host`. This
// hides what could be its password, and keeps `errno`.
std::string without_login(const std::string& path);

// Whether both paths lead to one existing regular file. "-" is standard input.
bool same_file(const std::string& one, const std::string& other);

}  // namespace rowdiff
