#include "sort/dump_source.h"

#include <algorithm>

#include "base/words.h"
#include "row/filtered_stream.h"
#include "sort/dump_block.h"

namespace rowdiff {

bool is_dump(Input& input, const std::stop_token& stop) {
  const std::string_view start = input.peek(kDump.magic.size() + sizeof kDump.version, stop);
  if (ascii_lower(input.name()).ends_with(".rdump")) {
    return true;
  }
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < std::min(start.size(), kDump.magic.size()); ++i) {
    wrong += start[i] == kDump.magic[i] ? 0 : 1;
  }
  // A header such as "XRDUMP" is one byte off too, but no zero follows it.
  return (wrong == 0 && !start.empty()) ||
         (wrong <= 2 && start.find('\0', kDump.magic.size()) != std::string_view::npos);
}

DumpSource::DumpSource(std::unique_ptr<Input> input, const std::stop_token& stop)
    : file_(std::move(input), kDump, stop),
      header_(file_.decode_header(decode_header)),
      traits_{.name = file_.input().name(),
              .repeatable = file_.input().regular(),
              .serial = !file_.input().regular(),
              .quotes_everything = header_.quotes_everything,
              .empty_is_null = header_.empty_is_null,
              .header_looks_like_data = header_.header_looks_like_data} {}

std::unique_ptr<RowStream> DumpSource::read(const ReadRequest& request) {
  const std::size_t columns = header_.schema.columns.size();
  std::unique_ptr<RowStream> rows = file_.read(columns, span_);
  if (!header_.null_rows_are_filler || request.key.empty() || request.whole_row_key) {
    return rows;
  }
  Buffer nulls;
  for (std::size_t column = 0; column < columns; ++column) {
    PackedLayout::append(nulls, Cell());
  }
  return filtered(std::move(rows), [filler = std::string(nulls.view())](Batch& batch) {
    std::erase_if(batch.rows, [&](const Row& row) { return row.payload() == filler; });
  });
}

std::vector<std::size_t> DumpSource::sorted_by() const {
  std::vector<std::size_t> columns = header_.schema.key;
  for (std::size_t column = 0; header_.schema.key.empty() && column < header_.schema.columns.size();
       ++column) {
    columns.push_back(column);
  }
  return columns;
}

std::uint64_t DumpSource::walk_index(const std::function<void(const IndexEntry&)>& visit) const {
  // Dumps of one second with blocks of the same sizes are small, and then all their blocks' checksums count.
  constexpr std::uint64_t kBlocksInDigest = 128;
  const Closing closing = file_.closing();
  const std::uint64_t stride = (closing.blocks / kBlocksInDigest) + 1;
  std::uint64_t digest = body_checksum(file_.header());
  std::vector<Cell> key(sorted_by().size());
  Buffer body;
  for (std::uint64_t left = closing.blocks, offset = closing.last_index_offset; left > 0;) {
    const RecordHead head = file_.read_index(offset, body);
    digest += head.head_checksum;
    try {
      DumpCursor cursor(body.view());
      const std::uint64_t before = cursor.number_below(offset);
      if (head.count > left) {
        throw MalformedDump();
      }
      left -= head.count;
      for (std::uint64_t number = left; number < left + head.count; ++number) {
        const IndexEntry entry{
            .number = number, .offset = cursor.number(), .rows = cursor.number(), .first_key = key};
        std::ranges::generate(key, [&] { return take_index_cell(cursor); });
        digest += number % stride == 0 ? file_.head_at(entry.offset).head_checksum : 0;
        visit(entry);
      }
      offset = before;
    } catch (const MalformedDump&) {
      file_.throw_damaged(offset);
    }
  }
  return digest;
}

}  // namespace rowdiff
