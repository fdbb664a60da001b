#pragma once

#include <array>
#include <optional>

#include "report/excerpt.h"
#include "row/cell.h"

// Values for a terminal. Bare text is literal. Text that could be mistaken, for NULL or for less than it is,
// stands in quotes with backslash escapes.
namespace rowdiff {

struct Shown {
  char* end = nullptr;
  std::size_t width = 0;  // in terminal columns
};

// The most bytes that a value shortened to `width` takes.
constexpr std::size_t most_shown_bytes(std::size_t width) { return (4 * width) + 64; }

// Writes a padded cell, shortened to `width` and its quotes.
Shown put_shown(char* to, const Cell& cell, std::size_t width);

// Writes either of two padded cells, so that the part in which they differ is seen.
class ShownPair {
 public:
  ShownPair(const Cell& a, const Cell& b, std::size_t width, bool colour)
      : cells_{a, b}, width_(width), colour_(colour) {}

  Shown put(char* to, Side side);

 private:
  std::array<Cell, 2> cells_;
  std::size_t width_;
  bool colour_;
  // These are made when they are first needed.
  std::optional<std::array<std::optional<std::size_t>, 2>> bare_widths_;
  std::optional<std::array<Excerpt, 2>> excerpts_;
};

}  // namespace rowdiff
