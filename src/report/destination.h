#pragma once

#include <memory>
#include <string>

#include "base/file.h"

namespace rowdiff {

// Where an output goes. Nothing shows there before `commit`.
class Destination : public ByteSink {
 public:
  virtual void commit() = 0;
};

// A file, a device or a pipe. Throws Error if it cannot be written.
std::unique_ptr<Destination> open_destination(const std::string& path, const std::string& temp_dir);

// With `at_once` it does not wait for `commit`.
std::unique_ptr<Destination> open_standard_output(bool at_once, const std::string& temp_dir);

// The same as `open_destination`, where "-" is standard output.
std::unique_ptr<Destination> open_named_output(const std::string& path, const std::string& temp_dir);

}  // namespace rowdiff
