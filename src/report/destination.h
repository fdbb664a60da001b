#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.h"

namespace rowdiff {

// Where an output goes. Nothing shows there before it is committed.
class Destination : public ByteSink {
 public:
  void commit();

 private:
  friend class Publication;

  // A stream has the first of these steps, and a file the second.
  virtual void send() {}
  virtual std::optional<Move> stage() { return std::nullopt; }
};

// Complete outputs that are to appear together.
class Publication {
 public:
  void add(std::unique_ptr<Destination> output) { outputs_.push_back(std::move(output)); }
  // If it throws, no file was replaced. Streams cannot be taken back, so they come first, in their order.
  void commit();

 private:
  std::vector<std::unique_ptr<Destination>> outputs_;
};

// A file, a device or a pipe. Throws Error if it cannot be written.
std::unique_ptr<Destination> open_destination(const std::string& path, const std::string& temp_dir);

// With `at_once` it does not wait for `commit`.
std::unique_ptr<Destination> open_standard_output(bool at_once, const std::string& temp_dir);

// The same as `open_destination`, where "-" is standard output.
std::unique_ptr<Destination> open_named_output(const std::string& path, const std::string& temp_dir);

}  // namespace rowdiff
