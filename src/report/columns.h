#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "merge/difference.h"

namespace rowdiff {

struct Pairing;

// The compared columns as outputs show them, numbered as in `Pairing::columns`. Of the cells that it picks
// from a difference, the binary ones are tagged `blob` and those of an absent side are NULL.
class Columns {
 public:
  explicit Columns(const Pairing& pairing);

  std::size_t size() const { return names_.size(); }
  std::size_t key_size() const { return key_size_; }
  // The columns that name a row. There are none where the whole row is the key.
  std::size_t naming_size() const { return whole_row_key_ ? 0 : key_size_; }
  std::span<const std::string> names() const { return names_; }

  // In the side's schema.
  std::size_t index(Side side, std::size_t column) const { return (side == Side::a ? a_ : b_)[column].index; }

  Cell a(const Difference& difference, std::size_t column) const { return pick(difference.a, a_[column]); }
  Cell b(const Difference& difference, std::size_t column) const { return pick(difference.b, b_[column]); }
  // A's cell, unless only B has the row.
  Cell either(const Difference& difference, std::size_t column) const {
    return difference.a != nullptr ? a(difference, column) : b(difference, column);
  }

  // Of all compared cells of both sides.
  std::size_t bytes(const Difference& difference) const {
    return bytes(difference.a, a_) + bytes(difference.b, b_);
  }

 private:
  struct Place {
    std::uint32_t index = 0;
    bool binary = false;
  };

  static Cell pick(const Cell* row, Place place) {
    if (row == nullptr) {
      return {};
    }
    Cell cell = row[place.index];
    if (place.binary && !cell.null()) {
      cell.tag = Tag::blob;
    }
    return cell;
  }

  static std::size_t bytes(const Cell* row, std::span<const Place> places) {
    std::size_t sum = 0;
    if (row != nullptr) {
      for (const Place place : places) {
        sum += row[place.index].size;
      }
    }
    return sum;
  }

  std::vector<std::string> names_;
  std::vector<Place> a_;
  std::vector<Place> b_;
  std::size_t key_size_;
  bool whole_row_key_;
};

}  // namespace rowdiff
