#pragma once

#include <memory>
#include <string>
#include <vector>

#include "row/pairing.h"
#include "row/source.h"

namespace rowdiff {

// How to get at the compared cells of one side's rows.
struct SideRows {
  const Pairing& pairing;
  Side side;
  const Layout& layout;

  // How many leading cells of a row hold all of `columns`.
  std::size_t reach(std::span<const ColumnPair> columns) const;
  // For messages.
  std::string key_text(const Row& row) const;
};

// Appends the canonical form of `columns` in a row of `side`.
inline void append_canonical(std::span<const ColumnPair> columns, Side side, const Cell* row, Buffer& out) {
  for (const ColumnPair& column : columns) {
    const Cell& cell = row[column.index(side)];
    out.set_end(column.rule.encode(side, cell, out.room(column.rule.max_encoded_size(cell.size))));
  }
}

// The canonical form of one cell, which need not be padded.
std::string form_of(const CellRule& rule, Side side, Cell cell);

// For rows that know the sizes of their keys, which lie one after another in `batch.keys`.
void point_rows_at_keys(Batch& batch);

// The same rows, with their keys.
std::unique_ptr<RowStream> with_keys(std::unique_ptr<RowStream> rows, const SideRows& side);

// Splits one row at a time, as far as it is compared.
class RowSplitter {
 public:
  explicit RowSplitter(const SideRows& side)
      : layout_(side.layout), cells_(side.reach(side.pairing.columns)) {}

  // Valid until the next call.
  const Cell* cells(const Row& row) {
    layout_.split({&row, 1}, cells_.size(), cells_.data(), scratch_);
    return cells_.data();
  }

 private:
  const Layout& layout_;
  std::vector<Cell> cells_;
  Buffer scratch_;
};

}  // namespace rowdiff
