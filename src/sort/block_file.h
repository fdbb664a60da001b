#pragma once

#include <memory>
#include <optional>

#include "base/input.h"
#include "row/source.h"
#include "sort/dump_format.h"

// The records of a dump, whatever its header and index say: a header, blocks of rows and index records, and a
// closing record, each with its checksums.
namespace rowdiff {

// Without its own checksum, which depends on its place.
RecordHead head_of(RecordType type, std::size_t count, std::string_view body);

// The sink holds a whole file only after `close`.
class BlockFileWriter {
 public:
  BlockFileWriter(ByteSink& sink, const FileKind& kind, std::string_view header);

  // Of the next record.
  std::uint64_t offset() const { return offset_; }
  // As it stands.
  const Closing& closing() const { return closing_; }

  void write_block(const RecordHead& head, std::string_view body);
  void write_index(std::size_t entries, std::string_view body);
  void close();

 private:
  void write_record(RecordHead head, std::string_view body);
  void write(std::string_view bytes);

  ByteSink& sink_;
  std::uint64_t offset_ = 0;
  Closing closing_;
};

// Consecutive blocks.
struct BlockSpan {
  std::uint64_t offset = 0;
  std::uint64_t blocks = 0;
};

// Whatever is cut short or damaged is an Error that names the file.
class BlockFile {
 public:
  // `kind` is a constant.
  BlockFile(std::unique_ptr<Input> input, const FileKind& kind, const std::stop_token& stop);

  const Input& input() const { return *input_; }
  std::string_view header() const { return header_.view(); }

  // `decode` may throw MalformedDump.
  auto decode_header(const auto& decode) const {
    try {
      return decode(header());
    } catch (const MalformedDump&) {
      throw_damaged(header_offset_);
    }
  }

  // One batch of packed rows for each block. Without a span, the stream ends only after a closing record that
  // agrees with all that was read. It may outlive this.
  std::unique_ptr<RowStream> read(std::size_t columns, const std::optional<BlockSpan>& span = {}) const;

  // These need a regular file.
  Closing closing() const;
  RecordHead head_at(std::uint64_t offset) const;
  RecordHead read_index(std::uint64_t offset, Buffer& body) const;

  [[noreturn]] void throw_damaged(std::uint64_t offset) const;

 private:
  std::shared_ptr<Input> input_;
  const FileKind& kind_;
  Buffer header_;
  std::uint64_t header_offset_ = 0;
  std::uint64_t first_block_ = 0;
};

}  // namespace rowdiff
