#pragma once

#include <memory>
#include <vector>

#include "compare/keys/key_set.h"

namespace rowdiff {

// Of keyed rows that are sure to be in key order, exactly those whose key is in the set.
std::unique_ptr<RowStream> only_listed(std::unique_ptr<RowStream> rows, const KeySet& keys);

// A Bloom filter: it passes every key of a set, and few others unless the set is huge for its memory.
class KeySieve {
 public:
  KeySieve(const KeySet& keys, std::size_t most_bytes);

  bool passes(std::string_view form) const;

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace rowdiff
