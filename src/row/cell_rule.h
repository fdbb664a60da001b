#pragma once

#include <array>
#include <memory>

#include "row/cell.h"

namespace rowdiff {

struct Terms;

enum class Verdict : std::uint8_t { equal, forgiven, different };

// What "equal" and "before" mean for the cells of one pair of columns. Safe from several threads.
class CellRule {
 public:
  // For two files' columns, with no option.
  CellRule();
  explicit CellRule(const Terms& terms);

  const Terms& terms() const { return *terms_; }

  // Whether cells with the same tag and bytes are always `equal`, so that `compare` need not be asked.
  bool same_bytes_are_equal() const { return same_bytes_are_equal_; }

  Verdict compare(const Cell& a, const Cell& b) const;

  // The most bytes that `encode` writes for a cell of `size` bytes.
  std::size_t max_encoded_size(std::size_t size) const { return (growth_ * size) + overhead_; }

  // Writes the canonical form of a padded cell and returns its end; the padding after it may be overwritten.
  // The forms of both sides sort by `memcmp` in key order, are the same just for values that pair, and none
  // is the start of another. Tolerances play no part.
  char* encode(Side side, const Cell& cell, char* to) const;

  // False where cells can share a canonical form yet must not pair, so that `keys_pair` has to be asked:
  // a quoted blank pairs with NULL and with the empty string, but those two do not pair with each other.
  // SQLite's 1.5 likewise pairs with the texts 1.5 and 1.50.
  bool form_decides_pairing() const { return form_decides_pairing_; }
  bool keys_pair(const Cell& a, const Cell& b) const { return compare(a, b) != Verdict::different; }

 private:
  static constexpr std::size_t kTags = static_cast<std::size_t>(Tag::blob) + 1;

  // A quick way for the usual cells, chosen once. What it cannot settle goes the general way.
  struct Lane {
    enum class Way : std::uint8_t { general, text, ordinal, integer, number, boolean, moment, uuid };

    Way way = Way::general;
    std::uint8_t max_digits = 0;  // in longer numbers, floats or overflow play a part
    bool same_text_is_equal = false;
  };

  static Lane comparing_lane(const Terms& terms, Tag a, Tag b);
  static Lane encoding_lane(const Terms& terms, Side side, Tag tag);
  Verdict compare_values(Lane lane, const Cell& a, const Cell& b) const;
  char* encode_value(Lane lane, Side side, const Cell& cell, char* to) const;

  std::shared_ptr<const Terms> terms_;
  std::array<std::array<Lane, kTags>, kTags> comparing_;  // by A's tag, then B's
  std::array<std::array<Lane, kTags>, 2> encoding_;       // by side, then tag
  std::uint16_t overhead_ = 0;
  std::uint8_t growth_ = 2;
  bool may_forgive_ = false;
  bool same_bytes_are_equal_ = true;
  bool form_decides_pairing_ = true;
};

}  // namespace rowdiff
