#include "sort/dump_block.h"

#include <algorithm>

#include "row/packed_layout.h"

namespace rowdiff {
namespace {

constexpr int kLevel = 1;
constexpr std::size_t kCellsAtOnce = 512;
// Below this, a part is not worth code tables of its own.
constexpr std::size_t kLeastPart = 1024;
// A block ends with the row that fills it, so this leaves room for the largest.
constexpr std::uint64_t kMaxContents = 2 * std::uint64_t{kMaxRowBytes};

// A cell's mark is its tag, so these values are part of the format.
static_assert(Tag::plain == Tag{0} && Tag::null == Tag{1} && Tag::quoted_blank == Tag{2} &&
              Tag::integer == Tag{3} && Tag::real == Tag{4} && Tag::blob == Tag{5});

struct ColumnReader {
  const char* marks;
  const char* sizes;
  const char* sizes_end;
  const char* values;
  const char* values_end;

  char* put_next(std::size_t row, char* to) {
    const auto tag = static_cast<Tag>(marks[row]);
    const std::uint64_t size = take_varint(sizes);
    if (sizes > sizes_end || size > static_cast<std::uint64_t>(values_end - values) ||
        (tag != Tag::plain && (tag > Tag::blob || (tag <= Tag::quoted_blank && size != 0)))) [[unlikely]] {
      throw MalformedDump();
    }
    to = copy_padded(PackedLayout::store_header(to, tag, size), values, size);
    values += size;
    return to;
  }
};

std::vector<ColumnReader> find_columns(std::string_view contents, std::size_t rows, std::size_t columns) {
  DumpCursor cursor(contents);
  std::vector<std::uint64_t> lengths(2 * columns);
  std::ranges::generate(lengths, [&] { return cursor.number(); });
  std::vector<ColumnReader> readers(columns);
  for (ColumnReader& reader : readers) {
    reader.marks = cursor.bytes(rows).data();
  }
  for (std::size_t column = 0; column < columns; ++column) {
    readers[column].sizes = cursor.bytes(lengths[2 * column]).data();
    readers[column].sizes_end = cursor.rest().data();
  }
  for (std::size_t column = 0; column < columns; ++column) {
    readers[column].values = cursor.bytes(lengths[(2 * column) + 1]).data();
    readers[column].values_end = cursor.rest().data();
  }
  if (!cursor.rest().empty()) {
    throw MalformedDump();
  }
  return readers;
}

// Growing block by block, and faulting page by page, is a large part of a short run such as a shard's.
void make_ready(Buffer& empty, std::size_t size) {
  constexpr std::size_t kLargestUsual = std::size_t{2} << 20;
  if (size >= empty.capacity() && size < kLargestUsual) {
    empty = Buffer();
    empty.reserve_large(size + (size / 8));
  }
}

}  // namespace

BlockEncoder::BlockEncoder(const Layout& layout, std::vector<std::size_t> columns)
    : layout_(layout), columns_(std::move(columns)), parts_(columns_.size()) {}

void BlockEncoder::encode(std::span<const Row> rows, Buffer& body) {
  const std::size_t step = std::max<std::size_t>(1, kCellsAtOnce / (columns_.back() + 1));
  for (std::size_t done = 0; done < rows.size(); done += step) {
    add(rows.subspan(done, std::min(step, rows.size() - done)));
  }

  contents_.clear();
  for (const ColumnParts& column : parts_) {
    append_varint(contents_, column.sizes.size());
    append_varint(contents_, column.values.size());
  }
  std::vector<std::size_t> cuts{0};
  for (const auto member : {&ColumnParts::marks, &ColumnParts::sizes, &ColumnParts::values}) {
    for (ColumnParts& column : parts_) {
      Buffer& part = column.*member;
      if (member != &ColumnParts::marks && contents_.size() >= cuts.back() + kLeastPart) {
        cuts.push_back(contents_.size());
      }
      contents_.append(part.view());
      part.clear();
    }
  }
  cuts.push_back(contents_.size());
  std::vector<std::string_view> pieces;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    pieces.push_back(contents_.view().substr(cuts[i - 1], cuts[i] - cuts[i - 1]));
  }
  body.clear();
  append_varint(body, contents_.size());
  compressor_.compress(pieces, kLevel, body);
}

void BlockEncoder::add(std::span<const Row> rows) {
  const std::size_t reach = columns_.back() + 1;
  cells_.resize(rows.size() * reach);
  layout_.split(rows, reach, cells_.data(), scratch_);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    ColumnParts& parts = parts_[column];
    char* mark = parts.marks.room(rows.size());
    char* size = parts.sizes.room(rows.size() * kMaxVarintSize);
    for (std::size_t at = columns_[column]; at < cells_.size(); at += reach) {
      const Cell cell = cells_[at];
      *mark++ = static_cast<char>(cell.tag);
      size = store_varint(size, cell.size);
      parts.values.set_end(copy_padded(parts.values.room(cell.size), cell.data, cell.size));
    }
    parts.marks.set_end(mark);
    parts.sizes.set_end(size);
  }
}

void decode_block(std::string_view body, std::size_t rows, std::size_t columns, Batch& batch) {
  DumpCursor cursor(body);
  const std::uint64_t size = cursor.number();
  Buffer& contents = batch.keys;  // free until the rows get their keys
  make_ready(contents, size);
  make_ready(batch.payloads, size);
  if (size > kMaxContents || !decompress(cursor.rest(), size, contents)) {
    throw MalformedDump();
  }
  std::vector<ColumnReader> readers = find_columns(contents.view(), rows, columns);

  // A packed cell takes no more than its mark, size and value do.
  char* to = batch.payloads.room(size);
  batch.rows.resize(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const char* const start = to;
    for (ColumnReader& reader : readers) {
      to = reader.put_next(row, to);
    }
    batch.rows[row] = Row::of({start, to});
  }
  batch.payloads.set_end(to);
  contents.clear();
  const auto used_up = [](const ColumnReader& one) {
    return one.sizes == one.sizes_end && one.values == one.values_end;
  };
  if (!std::ranges::all_of(readers, used_up)) {
    throw MalformedDump();
  }
}

void append_index_cell(Buffer& out, const Cell& cell) {
  out.push_back(static_cast<char>(cell.tag));
  append_text(out, cell.text());
}

Cell take_index_cell(DumpCursor& cursor) {
  const auto tag = static_cast<Tag>(cursor.number_below(static_cast<std::uint64_t>(Tag::blob) + 1));
  return Cell::of(cursor.bytes(cursor.number_below(kMaxRowBytes + 1)), tag);
}

}  // namespace rowdiff
