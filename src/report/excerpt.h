#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "row/cell.h"

// Which parts of a value a reader is shown.
namespace rowdiff {

constexpr std::string_view kEllipsis = "…";

// A value cut into runs, on character boundaries. They point into the value.
class Excerpt {
 public:
  enum class Role : std::uint8_t { same, differing, left_out };

  struct Run {
    std::string_view text;
    Role role = Role::same;
  };

  std::span<const Run> runs() const { return std::span(runs_).first(size_); }

  void add(std::string_view text, Role role) {
    if (!text.empty()) {
      runs_.at(size_++) = {.text = text, .role = role};
    }
  }

 private:
  std::array<Run, 7> runs_;
  std::size_t size_ = 0;
};

// The start and end of `text`, in `width` terminal columns with the ellipsis. Widths are 8 or more.
Excerpt excerpt(std::string_view text, std::size_t width);

// The part in which two values differ and as much around it as fits.
std::array<Excerpt, 2> contrast(std::string_view a, std::string_view b, std::size_t width);

// The text of an excerpt, for names and sentences.
std::string shortened(std::string_view text, std::size_t width);

// A cell's text, which for binary is made in `scratch`.
std::string_view spelled(const Cell& cell, Buffer& scratch);

}  // namespace rowdiff
