#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/input.h"

namespace rowdiff {

// An input as UTF-8: decompressed if its first bytes say so, and converted from `encoding` if one is named.
class DecodedInput {
 public:
  DecodedInput(Input& input, const std::string& encoding, const std::stop_token& stop);

  ByteSource& bytes() { return stages_.empty() ? input_ : *stages_.back(); }
  // Whether the bytes are the input's own.
  bool verbatim() const { return stages_.empty(); }

 private:
  Input& input_;
  std::vector<std::unique_ptr<ByteSource>> stages_;
};

}  // namespace rowdiff
