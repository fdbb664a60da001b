#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "row/side_rows.h"
#include "rowdiff/error.h"

namespace rowdiff {

// A stream that was hoped to be in key order is not.
class OutOfOrder : public Error {
 public:
  OutOfOrder(Side side, const std::string& message) : Error(message), side_(side) {}

  Side side() const { return side_; }

 private:
  Side side_;
};

// What one look along a batch shows.
struct BatchOrder {
  std::size_t ascending = 0;  // so many rows from the start are in order
  bool repeats = false;       // some of them share a key
};

BatchOrder examine_order(std::span<const Row> rows);

// Follows the batches of one stream in sequence, and throws OutOfOrder at the first key that goes back.
class OrderCheck {
 public:
  explicit OrderCheck(const SideRows& side) : side_(side) {}

  // `order` is that of `rows`, found beforehand so that threads share the work. Returns whether the first
  // row repeats the key before it.
  bool accept(std::span<const Row> rows, const BatchOrder& order);
  std::uint64_t rows() const { return rows_; }

 private:
  [[noreturn]] void fail(std::size_t position, const Row& row) const;

  SideRows side_;
  Buffer last_key_;
  std::uint64_t rows_ = 0;
};

}  // namespace rowdiff
