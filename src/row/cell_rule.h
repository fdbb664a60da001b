#pragma once

#include <memory>
#include <span>

#include "base/buffer.h"
#include "row/cell.h"

namespace rowdiff {

enum class Verdict : std::uint8_t { equal, forgiven, different };

// What "equal" and "before" mean for the cells of one pair of columns. Safe from several threads.
class CellRule {
 public:
  // Whether cells with the same tag and bytes are always `equal`, so that `compare` need not be asked.
  bool same_bytes_are_equal() const;

  Verdict compare(const Cell& a, const Cell& b) const;

  // The most bytes that `encode` writes for a cell of `size` bytes.
  std::size_t max_encoded_size(std::size_t size) const;

  // Writes the canonical form of a padded cell and returns its end; the padding after it may be overwritten.
  // The forms of both sides sort by `memcmp` in key order, are the same just for values that pair, and none
  // is the start of another. Tolerances play no part.
  char* encode(Side side, const Cell& cell, char* to) const;

  // False where cells can share a canonical form yet must not pair, so that `keys_pair` has to be asked:
  // a quoted blank pairs with NULL and with the empty string, but those two do not pair with each other.
  bool form_decides_pairing() const;
  bool keys_pair(const Cell& a, const Cell& b) const;
};

}  // namespace rowdiff
