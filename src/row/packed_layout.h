#pragma once

#include "base/bytes.h"
#include "row/layout.h"

namespace rowdiff {

// The layout of rows that arrive as cells, from a database or a dump. A short plain cell is its size in one
// byte, then its bytes. Any other is `kTagged` plus its tag, its size as a varint, then its bytes.
class PackedLayout final : public Layout {
 public:
  static constexpr unsigned kTagged = 0xf0;
  static constexpr std::size_t kMaxHeaderSize = 6;

  // Writes what precedes the bytes of a cell and returns the place for them.
  static char* store_header(char* to, Tag tag, std::size_t size) {
    if (tag == Tag::plain && size < kTagged) {
      *to = static_cast<char>(size);
      return to + 1;
    }
    *to = static_cast<char>(kTagged + static_cast<unsigned>(tag));
    return store_varint(to + 1, size);
  }

  static void append(Buffer& row, const Cell& cell) {
    char* const bytes = store_header(row.room(kMaxHeaderSize + cell.size), cell.tag, cell.size);
    row.set_end(std::copy_n(cell.data, cell.size, bytes));
  }

  void split(std::span<const Row> rows, std::size_t columns, Cell* cells, Buffer& scratch) const override;
  std::string signature() const override { return "packed"; }
};

// Fills a batch with packed rows, cell by cell.
class BatchPacker {
 public:
  explicit BatchPacker(Batch& batch) : batch_(batch) { batch_.clear(); }

  void add(const Cell& cell) { PackedLayout::append(batch_.payloads, cell); }
  // Throws Error for a row above `kMaxRowBytes`.
  void end_row();
  std::size_t bytes() const { return batch_.payloads.size() + (batch_.rows.size() * sizeof(Row)); }
  // Points the rows at their bytes, which may move until then.
  void finish();

 private:
  Batch& batch_;
  std::size_t row_start_ = 0;
};

}  // namespace rowdiff
