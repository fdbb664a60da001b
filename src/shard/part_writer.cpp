#include "shard/part_writer.h"

#include <numeric>

#include "base/sequencer.h"
#include "report/destination.h"
#include "row/packed_layout.h"
#include "rowdiff/error.h"
#include "sort/dump_block.h"

namespace rowdiff::shard {
namespace {

// Packed differences, one after another.
struct Piece {
  Buffer bytes;
  std::vector<std::uint32_t> sizes;
  std::uint64_t slice_rows = 0;  // zero but in the last piece of a slice

  void clear() {
    bytes.clear();
    sizes.clear();
    slice_rows = 0;
  }
};

std::vector<std::size_t> all_columns(const Pairing& pairing) {
  std::vector<std::size_t> columns(Part::stored_columns(pairing));
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

Buffer encoded(const auto& record) {
  Buffer body;
  record.encode(body);
  return body;
}

}  // namespace

// Takes the pieces in key order, and makes blocks of them.
class PartWriter::Attempt {
 public:
  explicit Attempt(const PartWriter& part)
      : destination_(open_named_output(part.path_, part.resources_.temp_dir)),
        file_(*destination_, kPart, encoded(part.header_).view()),
        encoder_(layout_, all_columns(part.pairing_)),
        in_order_(part.resources_.threads, [this](Piece& piece) { take(piece); }) {}

  Sequencer<Piece>& in_order() { return in_order_; }

  std::unique_ptr<Destination> finish(const Outcome& outcome) {
    if (!block_.sizes.empty()) {
      write_block();
    }
    file_.write_index(0, encoded(outcome).view());
    file_.close();
    return std::move(destination_);
  }

 private:
  void take(Piece& piece) {
    char* row = piece.bytes.data();
    for (const std::uint32_t size : piece.sizes) {
      set_position(row, rows_before_ + position_of(row));
      block_.bytes.append({row, size});
      block_.sizes.push_back(size);
      if (block_.bytes.size() >= kBlockBytes) {
        write_block();
      }
      row += size;
    }
    rows_before_ += piece.slice_rows;
    piece.clear();
  }

  void write_block() {
    rows_.clear();
    const char* row = block_.bytes.data();
    for (const std::uint32_t size : block_.sizes) {
      rows_.push_back(Row::of({row, size}));
      row += size;
    }
    encoder_.encode(rows_, body_);
    file_.write_block(head_of(RecordType::block, rows_.size(), body_.view()), body_.view());
    block_.clear();
  }

  std::unique_ptr<Destination> destination_;
  BlockFileWriter file_;
  PackedLayout layout_;
  BlockEncoder encoder_;
  Piece block_;
  std::vector<Row> rows_;
  Buffer body_;
  std::uint64_t rows_before_ = 0;  // of the slices that have ended
  Sequencer<Piece> in_order_;
};

class PartWriter::ThreadWriter final : public SliceWriter {
 public:
  ThreadWriter(const PartWriter& part, std::stop_token stop) : part_(part), stop_(std::move(stop)) {}

  void begin(std::uint64_t slice) override { slice_ = slice; }

  void add(const Difference& difference) override {
    const std::size_t start = piece_.bytes.size();
    pack_difference(difference, part_.pairing_, piece_.bytes);
    if (piece_.bytes.size() - start > kMaxRowBytes) {
      throw Error("the two rows of a difference are together larger than a part's limit of 1 GiB",
                  "leave out their largest column with --ignore");
    }
    piece_.sizes.push_back(piece_.bytes.size() - start);
    if (piece_.bytes.size() >= part_.resources_.batch_bytes) {
      part_.attempt_->in_order().put_part(slice_, piece_, stop_);
    }
  }

  void end(std::uint64_t rows) override {
    piece_.slice_rows = rows;
    part_.attempt_->in_order().put(slice_, piece_, stop_);
  }

 private:
  const PartWriter& part_;
  std::stop_token stop_;
  std::uint64_t slice_ = 0;
  Piece piece_;
};

PartWriter::PartWriter(std::string path, PartHeader header, const Pairing& pairing,
                       const Resources& resources)
    : path_(std::move(path)),
      header_(std::move(header)),
      pairing_(pairing),
      resources_(resources),
      attempt_(std::make_unique<Attempt>(*this)) {}

PartWriter::~PartWriter() = default;

void PartWriter::forget() {
  attempt_.reset();
  attempt_ = std::make_unique<Attempt>(*this);
}

std::unique_ptr<SliceWriter> PartWriter::slice_writer(const std::stop_token& stop) {
  return std::make_unique<ThreadWriter>(*this, stop);
}

void PartWriter::finish(const Outcome& outcome) { resources_.publication->add(attempt_->finish(outcome)); }

}  // namespace rowdiff::shard
