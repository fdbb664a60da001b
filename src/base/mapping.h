#pragma once

#include <cstddef>
#include <string_view>

#include "base/file.h"

namespace rowdiff {

// A file's first `size` bytes in memory, padded. Touching a page that is gone, because the file shrank or
// the disk failed, would end the program with SIGBUS; here the mapping turns to zeros and is `damaged`.
class Mapping {
 public:
  Mapping(const File& file, std::size_t size);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  // Empty if the file cannot be mapped.
  std::string_view bytes() const { return bytes_; }
  bool damaged() const;

 private:
  std::string_view bytes_;
  std::size_t slot_ = 0;
};

}  // namespace rowdiff
