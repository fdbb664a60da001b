#include "sort/dump_source.h"

#include <fmt/core.h>

#include <mutex>

#include "base/parallel.h"
#include "base/words.h"
#include "rowdiff/error.h"
#include "sort/dump_block.h"

namespace rowdiff {
namespace {

constexpr std::uint64_t kMaxBody = std::uint64_t{3} << 30;

struct Record {
  RecordHead head;
  std::uint64_t offset = 0;
};

// Walks a dump's records and checks each. In a regular file, bodies are read by the threads that decode them.
class RecordReader {
 public:
  RecordReader(Input& input, std::uint64_t offset) : input_(input), offset_(offset) {}

  std::uint64_t offset() const { return offset_; }

  void take(char* to, std::size_t size, const std::stop_token& stop) {
    const bool whole =
        input_.regular() ? size <= input_.size() - offset_ : input_.read(to, size, stop) == size;
    if (!whole) {
      throw Error(fmt::format("{}: the dump is cut short", input_.name()),
                  "check that the dump and its copy finished");
    }
    if (input_.regular() && to != nullptr) {
      input_.read_at(offset_, to, size);
    }
    offset_ += size;
  }

  // One thread at a time. `fetch` completes the body.
  Record next(Buffer& body, const std::stop_token& stop) {
    Record record{.offset = offset_};
    take(reinterpret_cast<char*>(&record.head), sizeof record.head, stop);
    if (record.head.head_checksum != record.head.checksum_at(record.offset) ||
        record.head.body_size > kMaxBody) {
      throw_damaged(record.offset);
    }
    body.resize(record.head.body_size);
    take(input_.regular() ? nullptr : body.data(), body.size(), stop);
    return record;
  }

  void fetch(const Record& record, Buffer& body) const {
    if (input_.regular()) {
      input_.read_at(record.offset + sizeof record.head, body.data(), body.size());
    }
    if (body_checksum(body.view()) != record.head.body_checksum) {
      throw_damaged(record.offset);
    }
  }

  void expect_end(const std::stop_token& stop) {
    if (input_.regular() ? offset_ != input_.size() : !input_.peek(1, stop).empty()) {
      throw Error(fmt::format("{}: something follows the end of the dump", input_.name()),
                  "a dump holds one table; check that nothing else wrote to it");
    }
  }

  [[noreturn]] void throw_damaged(std::uint64_t offset) const {
    throw Error(fmt::format("{}: the dump is damaged at or after byte {}", input_.name(), grouped(offset)),
                "copy it again in binary mode, or make a new one");
  }

 private:
  Input& input_;
  std::atomic<std::uint64_t> offset_;
};

class DumpStream final : public RowStream {
 public:
  DumpStream(Input& input, std::uint64_t offset, std::size_t columns, std::string filler)
      : records_(input, offset), size_(input.size()), columns_(columns), filler_(std::move(filler)) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    thread_local Buffer body;
    batch.clear();
    const std::optional<Record> block = next_block(batch.sequence, body, stop);
    if (!block) {
      return false;
    }
    records_.fetch(*block, body);
    try {
      decode_block(body.view(), block->head.count, columns_, batch);
    } catch (const MalformedDump&) {
      records_.throw_damaged(block->offset);
    }
    if (!filler_.empty()) {
      std::erase_if(batch.rows, [&](const Row& row) { return row.payload() == filler_; });
    }
    return true;
  }

  std::optional<double> fraction_read() const override {
    if (size_ == 0) {
      return std::nullopt;
    }
    return static_cast<double>(records_.offset()) / static_cast<double>(size_);
  }

 private:
  std::optional<Record> next_block(std::uint64_t& sequence, Buffer& body, const std::stop_token& stop) {
    const std::lock_guard lock(mutex_);
    throw_if_cancelled(stop);
    // The thread that failed reports why; the others must not go on from the middle of a record.
    if (std::exchange(failed_, true)) {
      throw Cancelled();
    }
    std::optional<Record> block;
    while (!closed_ && !block) {
      const Record record = records_.next(body, stop);
      if (record.head.type == RecordType::block) {
        sequence = seen_.blocks++;
        seen_.rows += record.head.count;
        block = record;
      } else {
        records_.fetch(record, body);
        pass(record, body.view(), stop);
      }
    }
    failed_ = false;
    return block;
  }

  void pass(const Record& record, std::string_view body, const std::stop_token& stop) {
    if (record.head.type == RecordType::index) {
      seen_.last_index_offset = record.offset;
      return;
    }
    if (record.head.type != RecordType::closing ||
        body != std::string_view(reinterpret_cast<const char*>(&seen_), sizeof seen_)) {
      records_.throw_damaged(record.offset);
    }
    records_.expect_end(stop);
    closed_ = true;
  }

  RecordReader records_;
  std::uint64_t size_;
  std::size_t columns_;
  std::string filler_;  // the payload of rows to skip, if any
  std::mutex mutex_;
  Closing seen_;
  bool closed_ = false;
  bool failed_ = false;
};

}  // namespace

bool is_dump(Input& input, const std::stop_token& stop) {
  const std::string_view start = input.peek(kDumpMagic.size() + sizeof kDumpVersion, stop);
  if (ascii_lower(input.name()).ends_with(".rdump")) {
    return true;
  }
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < std::min(start.size(), kDumpMagic.size()); ++i) {
    wrong += start[i] == kDumpMagic[i] ? 0 : 1;
  }
  // A header such as "XRDUMP" is one byte off too, but no zero follows it.
  return (wrong == 0 && !start.empty()) ||
         (wrong <= 2 && start.find('\0', kDumpMagic.size()) != std::string_view::npos);
}

DumpSource::DumpSource(std::unique_ptr<Input> input, const std::stop_token& stop) : input_(std::move(input)) {
  if (input_->peek(1, stop).empty()) {
    throw Error(fmt::format("{}: is empty", input_->name()), "check that the dump succeeded");
  }
  RecordReader records(*input_, 0);
  std::string magic(kDumpMagic.size(), '\0');
  records.take(magic.data(), magic.size(), stop);
  if (magic != kDumpMagic) {
    throw Error(fmt::format("{}: is not a dump, or its start is damaged", input_->name()),
                "`rowdiff dump` makes one; copy it in binary mode");
  }
  std::uint32_t version = 0;
  records.take(reinterpret_cast<char*>(&version), sizeof version, stop);
  if (version != kDumpVersion) {
    throw Error(fmt::format("{}: the dump has format version {}, and this rowdiff reads version {}",
                            input_->name(), version, kDumpVersion),
                "it is damaged, or needs a newer rowdiff");
  }
  Buffer body;
  const Record record = records.next(body, stop);
  records.fetch(record, body);
  try {
    if (record.head.type != RecordType::header) {
      throw MalformedDump();
    }
    header_ = decode_header(body.view());
  } catch (const MalformedDump&) {
    records.throw_damaged(record.offset);
  }
  first_block_ = records.offset();
  traits_ = {.name = input_->name(),
             .repeatable = input_->regular(),
             .serial = !input_->regular(),
             .quotes_everything = header_.quotes_everything,
             .empty_is_null = header_.empty_is_null,
             .header_looks_like_data = header_.header_looks_like_data};
}

std::unique_ptr<RowStream> DumpSource::read(const ReadRequest& request) {
  const std::size_t columns = header_.schema.columns.size();
  Buffer filler;
  if (header_.null_rows_are_filler && !request.key.empty() && !request.whole_row_key) {
    for (std::size_t column = 0; column < columns; ++column) {
      PackedLayout::append(filler, Cell());
    }
  }
  return std::make_unique<DumpStream>(*input_, first_block_, columns, std::string(filler.view()));
}

}  // namespace rowdiff
