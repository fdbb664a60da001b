#include "sort/block_file.h"

#include <fmt/core.h>

#include <mutex>

#include "base/bytes.h"
#include "base/parallel.h"
#include "base/words.h"
#include "rowdiff/error.h"
#include "sort/dump_block.h"

namespace rowdiff {
namespace {

template <class Plain>
std::string_view bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

constexpr std::uint64_t kMaxBody = std::uint64_t{3} << 30;
constexpr std::size_t kBodyStep = std::size_t{1} << 22;

struct Record {
  RecordHead head;
  std::uint64_t offset = 0;
};

// Walks a file's records and checks each. In a regular file, bodies are read by the threads that decode them.
class RecordReader {
 public:
  RecordReader(Input& input, const FileKind& kind, std::uint64_t offset)
      : input_(input), kind_(kind), offset_(offset) {}

  std::uint64_t offset() const { return offset_; }

  void take(char* to, std::size_t size, const std::stop_token& stop) {
    const bool whole = input_.regular()
                           ? size <= input_.size() - std::min<std::uint64_t>(offset_, input_.size())
                           : input_.read(to, size, stop) == size;
    if (!whole) {
      throw Error(fmt::format("{}: the {} is cut short", input_.name(), kind_.noun),
                  fmt::format("check that the {} and its copy finished", kind_.noun));
    }
    if (input_.regular() && to != nullptr) {
      input_.read_at(offset_, to, size);
    }
    offset_ += size;
  }

  Record next_head(const std::stop_token& stop) {
    Record record{.offset = offset_};
    take(reinterpret_cast<char*>(&record.head), sizeof record.head, stop);
    if (record.head.head_checksum != record.head.checksum_at(record.offset) ||
        record.head.body_size > kMaxBody) {
      throw_damaged(record.offset);
    }
    return record;
  }

  // One thread at a time. `fetch` completes the body.
  Record next(Buffer& body, const std::stop_token& stop) {
    const Record record = next_head(stop);
    // Memory is asked for as the bytes turn up, since anyone can write a head with a right checksum.
    for (body.resize(0); body.size() < record.head.body_size;) {
      const std::size_t step = std::min(record.head.body_size - body.size(), kBodyStep);
      take(input_.regular() ? nullptr : body.room(step), step, stop);
      body.resize(body.size() + step);
    }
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

  Record next_whole(RecordType type, Buffer& body, const std::stop_token& stop) {
    const Record record = next(body, stop);
    fetch(record, body);
    if (record.head.type != type) {
      throw_damaged(record.offset);
    }
    return record;
  }

  void expect_end(const std::stop_token& stop) {
    if (input_.regular() ? offset_ != input_.size() : !input_.peek(1, stop).empty()) {
      throw Error(fmt::format("{}: something follows the end of the {}", input_.name(), kind_.noun),
                  "check that nothing else wrote to it");
    }
  }

  [[noreturn]] void throw_damaged(std::uint64_t offset) const {
    throw Error(
        fmt::format("{}: the {} is damaged at or after byte {}", input_.name(), kind_.noun, grouped(offset)),
        "copy it again in binary mode, or make a new one");
  }

 private:
  Input& input_;
  const FileKind& kind_;
  std::atomic<std::uint64_t> offset_;
};

class BlockStream final : public RowStream {
 public:
  // Without a number of `blocks` it reads to the end, so `offset` has to be the first block's.
  BlockStream(std::shared_ptr<Input> input, const FileKind& kind, std::size_t columns, std::uint64_t offset,
              std::optional<std::uint64_t> blocks)
      : input_(std::move(input)), records_(*input_, kind, offset), columns_(columns), blocks_(blocks) {}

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
    ++decoded_;
    return true;
  }

  std::optional<double> fraction_read() const override {
    const std::uint64_t all = blocks_.value_or(input_->size());
    if (all == 0) {
      return std::nullopt;
    }
    return static_cast<double>(blocks_ ? decoded_.load() : records_.offset()) / static_cast<double>(all);
  }

 private:
  std::optional<Record> next_block(std::uint64_t& sequence, Buffer& body, const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    throw_if_cancelled(stop);
    // The thread that failed reports why; the others must not go on from the middle of a record.
    if (std::exchange(failed_, true)) {
      throw Cancelled();
    }
    std::optional<Record> block;
    while (!closed_ && !block && seen_.blocks != blocks_) {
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
    if (record.head.type != RecordType::closing || blocks_ || body != bytes_of(seen_)) {
      records_.throw_damaged(record.offset);
    }
    records_.expect_end(stop);
    closed_ = true;
  }

  std::shared_ptr<Input> input_;
  RecordReader records_;
  std::size_t columns_;
  std::optional<std::uint64_t> blocks_;
  std::atomic<std::uint64_t> decoded_ = 0;
  std::mutex mutex_;
  Closing seen_;
  bool closed_ = false;
  bool failed_ = false;
};

}  // namespace

RecordHead head_of(RecordType type, std::size_t count, std::string_view body) {
  return {.type = type,
          .count = static_cast<std::uint32_t>(count),
          .body_size = body.size(),
          .body_checksum = body_checksum(body)};
}

BlockFileWriter::BlockFileWriter(ByteSink& sink, const FileKind& kind, std::string_view header)
    : sink_(sink) {
  write(kind.magic);
  write(bytes_of(kind.version));
  write_record(head_of(RecordType::header, 0, header), header);
}

void BlockFileWriter::write_block(const RecordHead& head, std::string_view body) {
  write_record(head, body);
  closing_.rows += head.count;
  ++closing_.blocks;
}

void BlockFileWriter::write_index(std::size_t entries, std::string_view body) {
  closing_.last_index_offset = offset_;
  write_record(head_of(RecordType::index, entries, body), body);
}

void BlockFileWriter::close() {
  write_record(head_of(RecordType::closing, 0, bytes_of(closing_)), bytes_of(closing_));
}

void BlockFileWriter::write_record(RecordHead head, std::string_view body) {
  head.head_checksum = head.checksum_at(offset_);
  write(bytes_of(head));
  write(body);
}

void BlockFileWriter::write(std::string_view bytes) {
  sink_.write(bytes);
  offset_ += bytes.size();
}

BlockFile::BlockFile(std::unique_ptr<Input> input, const FileKind& kind, const std::stop_token& stop)
    : input_(std::move(input)), kind_(kind) {
  if (input_->peek(1, stop).empty()) {
    throw Error(fmt::format("{}: is empty", input_->name()),
                fmt::format("check that the {} succeeded", kind.noun));
  }
  RecordReader records(*input_, kind, 0);
  std::string magic(kind.magic.size(), '\0');
  records.take(magic.data(), magic.size(), stop);
  if (magic != kind.magic) {
    throw Error(fmt::format("{}: is not a {}, or its start is damaged", input_->name(), kind.noun),
                fmt::format("`{}` makes one; copy it in binary mode", kind.maker));
  }
  std::uint32_t version = 0;
  records.take(reinterpret_cast<char*>(&version), sizeof version, stop);
  if (version != kind.version) {
    throw Error(fmt::format("{}: the {} has format version {}, and this rowdiff reads version {}",
                            input_->name(), kind.noun, version, kind.version),
                "it is damaged, or needs a newer rowdiff");
  }
  header_offset_ = records.next_whole(RecordType::header, header_, stop).offset;
  first_block_ = records.offset();
}

std::unique_ptr<RowStream> BlockFile::read(std::size_t columns, const std::optional<BlockSpan>& span) const {
  return std::make_unique<BlockStream>(input_, kind_, columns, span ? span->offset : first_block_,
                                       span ? std::optional(span->blocks) : std::nullopt);
}

Closing BlockFile::closing() const {
  constexpr std::uint64_t kSize = sizeof(RecordHead) + sizeof(Closing);
  Buffer body;
  try {
    RecordReader records(*input_, kind_, std::max(first_block_ + kSize, input_->size()) - kSize);
    records.next_whole(RecordType::closing, body, {});
    if (body.size() == sizeof(Closing)) {
      return load<Closing>(body.data());
    }
  } catch (const Error&) {
    body.clear();
  }
  // Only a walk from the start can tell what is wrong with the end, and where.
  for (RecordReader records(*input_, kind_, first_block_);;) {
    if (const Record record = records.next(body, {}); record.head.type == RecordType::closing) {
      records.fetch(record, body);
      records.expect_end({});
      records.throw_damaged(record.offset);
    }
  }
}

RecordHead BlockFile::head_at(std::uint64_t offset) const {
  return RecordReader(*input_, kind_, offset).next_head({}).head;
}

RecordHead BlockFile::read_index(std::uint64_t offset, Buffer& body) const {
  return RecordReader(*input_, kind_, offset).next_whole(RecordType::index, body, {}).head;
}

void BlockFile::throw_damaged(std::uint64_t offset) const {
  RecordReader(*input_, kind_, offset).throw_damaged(offset);
}

}  // namespace rowdiff
