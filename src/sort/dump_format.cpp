#include "sort/dump_format.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <unordered_set>

#include "base/bytes.h"
#include "row/batch.h"

namespace rowdiff {
namespace {

// A kind's code is its place here. New kinds go at the end.
constexpr std::array kKindCodes = {
    Kind::untyped,   Kind::dynamic, Kind::boolean,     Kind::integer, Kind::decimal, Kind::float32,
    Kind::float64,   Kind::text,    Kind::padded_text, Kind::binary,  Kind::date,    Kind::time,
    Kind::timestamp, Kind::instant, Kind::uuid,        Kind::json,    Kind::other};
static_assert(kKindCodes.size() == static_cast<std::size_t>(Kind::other) + 1);

constexpr std::uint64_t kQuotesEverything = 1;
constexpr std::uint64_t kEmptyIsNull = 2;
constexpr std::uint64_t kHeaderLooksLikeData = 4;
constexpr std::uint64_t kNullRowsAreFiller = 8;

std::uint64_t below(std::uint64_t limit, std::uint64_t value) {
  if (value >= limit) {
    throw MalformedDump();
  }
  return value;
}

}  // namespace

std::uint64_t RecordHead::checksum_at(std::uint64_t offset) const {
  return XXH64(this, offsetof(RecordHead, head_checksum), offset);
}

std::uint64_t body_checksum(std::string_view body) { return XXH64(body.data(), body.size(), 0); }

void append_varint(Buffer& out, std::uint64_t value) {
  out.set_end(store_varint(out.room(kMaxVarintSize), value));
}

void append_text(Buffer& out, std::string_view text) {
  append_varint(out, text.size());
  out.append(text);
}

void encode_header(const DumpHeader& header, Buffer& out) {
  append_text(out, header.origin);
  append_text(out, header.table_schema);
  append_text(out, header.table);
  append_text(out, header.filter);
  append_varint(out, static_cast<std::uint64_t>(header.created));
  append_varint(out, (header.quotes_everything ? kQuotesEverything : 0) |
                         (header.empty_is_null ? kEmptyIsNull : 0) |
                         (header.header_looks_like_data ? kHeaderLooksLikeData : 0) |
                         (header.null_rows_are_filler ? kNullRowsAreFiller : 0));
  append_varint(out, header.schema.columns.size());
  for (const Column& column : header.schema.columns) {
    append_text(out, column.name);
    append_varint(
        out, static_cast<std::uint64_t>(std::ranges::find(kKindCodes, column.kind) - kKindCodes.begin()));
    append_text(out, column.declared);
    append_varint(out, column.width);
  }
  append_varint(out, header.schema.key.size());
  for (const std::size_t column : header.schema.key) {
    append_varint(out, column);
  }
}

DumpHeader decode_header(std::string_view body) {
  constexpr std::uint64_t kYear10000 = 253'402'300'800;
  DumpCursor cursor(body);
  DumpHeader header{.origin = cursor.text(),
                    .table_schema = cursor.text(),
                    .table = cursor.text(),
                    .filter = cursor.text(),
                    .created = static_cast<std::int64_t>(cursor.number_below(kYear10000))};
  const std::uint64_t flags = cursor.number_below(2 * kNullRowsAreFiller);
  header.quotes_everything = (flags & kQuotesEverything) != 0;
  header.empty_is_null = (flags & kEmptyIsNull) != 0;
  header.header_looks_like_data = (flags & kHeaderLooksLikeData) != 0;
  header.null_rows_are_filler = (flags & kNullRowsAreFiller) != 0;

  std::vector<Column>& columns = header.schema.columns;
  std::unordered_set<std::string> names;
  for (std::uint64_t left = cursor.number_below(kMaxColumns + 1); left > 0; --left) {
    columns.push_back({.name = cursor.text(),
                       .kind = kKindCodes.at(cursor.number_below(kKindCodes.size())),
                       .declared = cursor.text(),
                       .width = static_cast<std::uint32_t>(cursor.number_below(std::uint64_t{1} << 32))});
    names.insert(columns.back().name);
  }
  for (std::uint64_t left = cursor.number_below(columns.size() + 1); left > 0; --left) {
    header.schema.key.push_back(cursor.number_below(columns.size()));
  }
  if (columns.empty() || names.size() != columns.size() || !cursor.rest().empty()) {
    throw MalformedDump();
  }
  return header;
}

std::uint64_t DumpCursor::number() {
  if (rest_.empty()) {
    throw MalformedDump();
  }
  const char* end = rest_.data();
  const std::uint64_t value = take_varint(end);
  bytes(static_cast<std::uint64_t>(end - rest_.data()));
  return value;
}

std::uint64_t DumpCursor::number_below(std::uint64_t limit) { return below(limit, number()); }

std::string_view DumpCursor::bytes(std::uint64_t size) {
  const std::string_view taken = rest_.substr(0, below(rest_.size() + 1, size));
  rest_.remove_prefix(taken.size());
  return taken;
}

}  // namespace rowdiff
