#include "row/packed_layout.h"

#include "rowdiff/error.h"

namespace rowdiff {

void PackedLayout::split(std::span<const Row> rows, std::size_t columns, Cell* cells,
                         Buffer& /*scratch*/) const {
  for (const Row& row : rows) {
    const char* at = row.payload_data;
    for (std::size_t column = 0; column < columns; ++column) {
      std::uint32_t size = static_cast<unsigned char>(*at++);
      Tag tag = Tag::plain;
      if (size >= kTagged) {
        tag = static_cast<Tag>(size - kTagged);
        size = static_cast<std::uint32_t>(take_varint(at));
      }
      *cells++ = {.data = at, .size = size, .tag = tag};
      at += size;
    }
  }
}

void BatchPacker::end_row() {
  const std::size_t size = batch_.payloads.size() - row_start_;
  if (size > kMaxRowBytes) {
    throw Error("a row is larger than the limit of 1 GiB", "leave out its largest column with --ignore");
  }
  batch_.rows.push_back({.payload_size = static_cast<std::uint32_t>(size)});
  row_start_ = batch_.payloads.size();
}

void BatchPacker::finish() {
  const char* at = batch_.payloads.data();
  for (Row& row : batch_.rows) {
    row.payload_data = at;
    at += row.payload_size;
  }
}

}  // namespace rowdiff
