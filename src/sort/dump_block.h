#pragma once

#include <span>
#include <vector>

#include "row/layout.h"
#include "sort/dump_format.h"
#include "sort/zstd_codec.h"

// The body of a dump's block: its cells column by column, which compresses far better than row by row.
namespace rowdiff {

// A block ends with the row that brings it to about this size.
constexpr std::size_t kBlockBytes = std::size_t{1} << 19;

// It belongs to one thread at a time.
class BlockEncoder {
 public:
  // `columns` are the places of the stored columns in the layout's rows, ascending.
  BlockEncoder(const Layout& layout, std::vector<std::size_t> columns);

  void encode(std::span<const Row> rows, Buffer& body);

 private:
  struct ColumnParts {
    Buffer marks;
    Buffer sizes;
    Buffer values;
  };

  void add(std::span<const Row> rows);

  const Layout& layout_;
  std::vector<std::size_t> columns_;
  std::vector<ColumnParts> parts_;
  std::vector<Cell> cells_;
  Buffer scratch_;
  Buffer contents_;
  FrameCompressor compressor_{false};
};

// Fills the batch with the block's rows, in the packed layout. Throws MalformedDump.
void decode_block(std::string_view body, std::size_t rows, std::size_t columns, Batch& batch);

// Appends a cell as an index entry holds it.
void append_index_cell(Buffer& out, const Cell& cell);
Cell take_index_cell(DumpCursor& cursor);

}  // namespace rowdiff
