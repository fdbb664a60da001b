#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "row/schema.h"

// What the writer and the reader of dumps agree on. docs/dump-format.md specifies it, and no later release
// may change the meaning of a byte.
namespace rowdiff {

// Other files are made of the same records, under a magic of their own.
struct FileKind {
  std::string_view magic;
  std::uint32_t version = 0;
  std::string_view noun;
  std::string_view maker;  // the command that writes one
};

inline constexpr FileKind kDump{
    .magic = "\x89RDUMP\r\n", .version = 1, .noun = "dump", .maker = "rowdiff dump"};

// NOLINTNEXTLINE(performance-enum-size): the format gives it four bytes
enum class RecordType : std::uint32_t { header = 'H', block = 'B', index = 'I', closing = 'E' };

struct RecordHead {
  RecordType type = RecordType::header;
  std::uint32_t count = 0;  // rows in a block, entries in an index record
  std::uint64_t body_size = 0;
  std::uint64_t body_checksum = 0;
  std::uint64_t head_checksum = 0;

  // Covers the other members and the record's place, so that a record cannot be moved or left out.
  std::uint64_t checksum_at(std::uint64_t offset) const;
};
static_assert(sizeof(RecordHead) == 32);

std::uint64_t body_checksum(std::string_view body);

struct Closing {
  std::uint64_t rows = 0;
  std::uint64_t blocks = 0;
  std::uint64_t last_index_offset = 0;
};

struct DumpHeader {
  std::string origin;  // without secrets
  std::string table_schema;
  std::string table;         // empty for a file or a query
  std::string filter;        // the --where that chose its rows, if any
  std::int64_t created = 0;  // seconds since 1970, UTC
  bool quotes_everything = false;
  bool empty_is_null = false;
  bool header_looks_like_data = false;
  bool null_rows_are_filler = false;  // they were bare separators, which count only without a key
  Schema schema;                      // without a key the rows are in the order of all their columns
};

// Thrown by the decoders, for the reader to say where.
struct MalformedDump {};

void append_varint(Buffer& out, std::uint64_t value);
void append_text(Buffer& out, std::string_view text);
void encode_header(const DumpHeader& header, Buffer& out);
DumpHeader decode_header(std::string_view body);

// Takes padded bytes apart, and throws MalformedDump instead of going past their end.
class DumpCursor {
 public:
  explicit DumpCursor(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number();
  std::uint64_t number_below(std::uint64_t limit);
  std::string_view bytes(std::uint64_t size);
  std::string text() { return std::string(bytes(number())); }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace rowdiff
