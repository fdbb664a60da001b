#pragma once

#include <span>
#include <string>

#include "base/buffer.h"
#include "row/batch.h"
#include "row/cell.h"

namespace rowdiff {

// How one source lays out the cells of a row. Safe from several threads.
class Layout {
 public:
  virtual ~Layout() = default;

  // Puts the first `columns` cells of each row into `cells`, row after row. They point into the rows or
  // into `scratch`, which is overwritten, and are padded either way.
  virtual void split(std::span<const Row> rows, std::size_t columns, Cell* cells, Buffer& scratch) const = 0;

  // Where two layouts give the same signature, equal payloads split into equal cells.
  virtual std::string signature() const = 0;
};

}  // namespace rowdiff
