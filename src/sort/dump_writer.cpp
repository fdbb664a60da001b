#include "sort/dump_writer.h"

#include <algorithm>

#include "base/sequencer.h"
#include "row/order_check.h"
#include "sort/dump_block.h"

namespace rowdiff {
namespace {

constexpr std::size_t kIndexBytes = std::size_t{1} << 16;

// Returns the places of the stored columns in the source, whose order they keep.
std::vector<std::size_t> describe_columns(const SideRows& side, Schema& schema) {
  std::vector<const ColumnPair*> stored;
  stored.reserve(side.pairing.columns.size());
  for (const ColumnPair& column : side.pairing.columns) {
    stored.push_back(&column);
  }
  std::ranges::sort(stored, std::less(), [&](const ColumnPair* column) { return column->index(side.side); });
  std::vector<std::size_t> places;
  for (const ColumnPair* column : stored) {
    schema.columns.push_back(column->column(side.side));
    places.push_back(column->index(side.side));
  }
  if (!side.pairing.whole_row_key) {
    for (const ColumnPair& column : side.pairing.key()) {
      schema.key.push_back(static_cast<std::size_t>(
          std::ranges::lower_bound(places, column.index(side.side)) - places.begin()));
    }
  }
  return places;
}

Buffer encoded(const DumpHeader& header) {
  Buffer body;
  encode_header(header, body);
  return body;
}

}  // namespace

struct DumpWriter::EncodedBlock {
  RecordHead head;
  Buffer body;
  Buffer first_key;
};

// A batch and the blocks made of it.
struct DumpWriter::Parcel {
  Batch batch;
  BatchOrder order;
  std::vector<EncodedBlock> blocks;

  // Cuts the batch into blocks of about equal size.
  void encode(const SideRows& side, BlockEncoder& encoder) {
    const auto weight = [](const Row& row) { return row.payload_size + sizeof(Row); };
    std::size_t bytes = 0;
    for (const Row& row : batch.rows) {
      bytes += weight(row);
    }
    const std::size_t target = (bytes / ((bytes / kBlockBytes) + 1)) + 1;
    RowSplitter splitter(side);
    blocks.clear();
    for (std::span<const Row> rest = batch.rows; !rest.empty();) {
      std::size_t count = 0;
      for (bytes = 0; count < rest.size() && bytes < target; ++count) {
        bytes += weight(rest[count]);
      }
      EncodedBlock& block = blocks.emplace_back();
      encoder.encode(rest.first(count), block.body);
      block.head = head_of(RecordType::block, count, block.body.view());
      const Cell* const first = splitter.cells(rest.front());
      for (const ColumnPair& column : side.pairing.key()) {
        append_index_cell(block.first_key, first[column.index(side.side)]);
      }
      rest = rest.subspan(count);
    }
  }
};

DumpWriter::DumpWriter(ByteSink& sink, const SideRows& side, DumpHeader header)
    : side_(side),
      places_(describe_columns(side, header.schema)),
      file_(sink, kDump, encoded(header).view()) {}

void DumpWriter::add(RowStream& rows, unsigned threads, const std::stop_source& stop) {
  OrderCheck check(side_);
  Sequencer<Parcel> in_order(threads, [&](Parcel& parcel) {
    check.accept(parcel.batch.rows, parcel.order);
    for (const EncodedBlock& block : parcel.blocks) {
      write_block(block);
    }
    parcel.batch.clear();
  });
  run_parallel(threads, stop, [&](unsigned /*worker*/) {
    BlockEncoder encoder(side_.layout, places_);
    for (Parcel parcel; rows.read(parcel.batch, stop.get_token());) {
      parcel.order = examine_order(parcel.batch.rows);
      parcel.encode(side_, encoder);
      in_order.put(parcel.batch.sequence, parcel, stop.get_token());
    }
  });
}

std::uint64_t DumpWriter::close() {
  if (!index_.empty()) {
    write_index();
  }
  file_.close();
  return file_.closing().rows;
}

void DumpWriter::write_block(const EncodedBlock& block) {
  if (index_.empty()) {
    append_varint(index_, file_.closing().last_index_offset);
  }
  append_varint(index_, file_.offset());
  append_varint(index_, block.head.count);
  index_.append(block.first_key.view());
  ++index_entries_;
  file_.write_block(block.head, block.body.view());
  if (index_.size() >= kIndexBytes) {
    write_index();
  }
}

void DumpWriter::write_index() {
  file_.write_index(std::exchange(index_entries_, 0), index_.view());
  index_.clear();
}

}  // namespace rowdiff
