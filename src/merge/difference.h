#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "row/cell.h"

namespace rowdiff {

enum class DiffKind : std::uint8_t { only_a, only_b, changed };

constexpr std::string_view name_of(DiffKind kind) {
  if (kind == DiffKind::changed) {
    return "changed";
  }
  return kind == DiffKind::only_a ? "only_a" : "only_b";
}

// Valid only during the call that passes it.
struct Difference {
  DiffKind kind = DiffKind::changed;
  // Each side's padded cells in the order of its schema (see `ColumnPair::index`); null for an absent side.
  const Cell* a = nullptr;
  const Cell* b = nullptr;
  std::span<const std::uint32_t> changed;  // ascending places in `Pairing::columns`
  // Rows on both sides together that precede this difference in its slice. For telling where it lies.
  std::uint64_t rows_before = 0;
  bool key_repeats = false;  // one of the sides has several rows with this key
};

// Takes the differences that one merge thread finds. The merge cuts the keys into slices, numbered from 0 in
// key order. Threads work on different slices at once, and every number is begun and ended exactly once.
class SliceWriter {
 public:
  virtual ~SliceWriter() = default;

  virtual void begin(std::uint64_t slice) = 0;
  // In key order. May wait for earlier slices, since one slice can yield any number of differences.
  virtual void add(const Difference& difference) = 0;
  // `rows` counts both sides. May wait for earlier slices.
  virtual void end(std::uint64_t rows) = 0;
};

}  // namespace rowdiff
