#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "base/buffer.h"
#include "base/file.h"
#include "base/mapping.h"

namespace rowdiff {

// Bytes that come one after another. The first of them can be looked at before they are read.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // The next `size` bytes or more, padded, without using them up. Fewer only at the end.
  std::string_view peek(std::size_t size, const std::stop_token& stop);
  // Waits for at least one byte; zero is the end.
  std::size_t read_some(char* to, std::size_t size, const std::stop_token& stop);
  // Returns less than `size` only at the end.
  std::size_t read(char* to, std::size_t size, const std::stop_token& stop);

 protected:
  virtual std::size_t fetch(char* to, std::size_t size, const std::stop_token& stop) = 0;
  void forget_peeked();

 private:
  Buffer peeked_;
  std::size_t used_ = 0;
};

// A file or pipe that the user named. A regular file can also be read again, or at any offset.
class Input final : public ByteSource {
 public:
  explicit Input(const std::string& path);

  const std::string& name() const { return file_.name(); }
  bool regular() const { return size_.has_value(); }
  // How much of a regular file has been read in sequence. Safe from any thread.
  std::optional<double> fraction_read() const;

  // The rest is for regular files.
  std::uint64_t size() const { return size_.value_or(0); }
  void rewind();
  void read_at(std::uint64_t offset, char* to, std::size_t size) const;
  // The whole file, padded, for as long as the input lives. Empty if it cannot be mapped.
  std::string_view map();
  // Throws Error if the file was written to since it was opened.
  void verify_unchanged() const;

 private:
  std::size_t fetch(char* to, std::size_t size, const std::stop_token& stop) override;

  File file_;
  struct stat opened_;
  std::uint64_t start_ = 0;  // standard input may have been read from already
  std::optional<std::uint64_t> size_;
  std::atomic<std::uint64_t> position_ = 0;
  std::optional<Mapping> mapping_;
};

}  // namespace rowdiff
