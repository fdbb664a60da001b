#include "sort/run.h"

#include <fmt/core.h>

#include <functional>

#include "rowdiff/error.h"
#include "sort/zstd_codec.h"

namespace rowdiff {
namespace {

bool lies_in(std::string_view region, const Row& row) {
  return std::greater_equal()(row.payload_data, region.data()) &&
         std::less()(row.payload_data, region.data() + region.size());
}

// At most, for 35 bits.
std::size_t varint_size(std::uint64_t value) { return value < 0x80 ? 1 : 2 + (value < 0x4000 ? 0 : 3); }

[[noreturn]] void throw_damaged(const File& file) {
  throw Error(fmt::format("{}: what was read back is not what was written", file.name()), "check the disk");
}

}  // namespace

BlockPlace Run::block_at(std::uint64_t at) const {
  BlockPlace place;
  const std::uint64_t start = at;
  const auto fetch = [&](char* to, std::size_t bytes) {
    if (file) {
      file->read_whole_at(offset + at, to, bytes);
    } else {
      std::memcpy(to, memory.data() + at, bytes);
    }
    at += bytes;
  };
  fetch(reinterpret_cast<char*>(&place.header), sizeof place.header);
  if (file && (place.header.stored_size > size || place.header.working_size(false) > largest_block)) {
    throw_damaged(*file);
  }
  place.first_key.resize(place.header.first_key_size);
  fetch(place.first_key.data(), place.first_key.size());
  place.body_offset = at;
  // Many runs are read from one file at once, so the system sees no pattern to read ahead by.
  constexpr std::uint64_t kStretch = std::uint64_t{1} << 18;
  const std::uint64_t ahead = ((place.end() / kStretch) + 1) * kStretch;
  if (file && start / kStretch != place.end() / kStretch && ahead < size) {
    file->announce_read(offset + ahead, std::min(kStretch, size - ahead));
  }
  return place;
}

void Run::load(const BlockPlace& place, Buffer& body, std::vector<Row>& block_rows) const {
  const BlockHeader& header = place.header;
  if (file) {
    Buffer frame;
    frame.resize(header.stored_size);
    file->read_whole_at(offset + place.body_offset, frame.data(), frame.size());
    if (!decompress(frame.view(), header.body_size, body)) {
      throw_damaged(*file);
    }
  }
  const char* at = file ? body.data() : memory.data() + place.body_offset;
  const char* const end = at + header.body_size;
  // Each row's place depends on the one before, so the processor would fetch them one by one.
  constexpr std::size_t kLine = 64;
  for (const char* line = at; !file && line < std::min(end, at + (256 * kLine)); line += kLine) {
    __builtin_prefetch(line);
  }
  block_rows.resize(header.rows);
  for (Row& row : block_rows) {
    if (file && at == end) {
      throw_damaged(*file);
    }
    const std::uint64_t key_size = take_varint(at);
    const std::uint64_t payload_mark = take_varint(at);
    row.set_key({at, key_size});
    at += key_size;
    row.payload_size = static_cast<std::uint32_t>(payload_mark / 2);
    const bool elsewhere = payload_mark % 2 != 0;
    row.payload_data = elsewhere ? rowdiff::load<const char*>(at) : at;
    at += elsewhere ? sizeof(const char*) : row.payload_size;
  }
  if (file && (at != end || block_rows.front().key() != place.first_key)) {
    throw_damaged(*file);
  }
}

void RunExtent::add(std::span<const Row> more, std::string_view lasting) {
  RunExtent sum = *this;
  for (const Row& row : more) {
    sum.bodies += varint_size(row.key_size) + varint_size(2 * std::uint64_t{row.payload_size}) +
                  row.key_size + (lies_in(lasting, row) ? sizeof(const char*) : row.payload_size);
    sum.keys += row.key_size;
    sum.longest_key = std::max<std::size_t>(sum.longest_key, row.key_size);
  }
  sum.rows += more.size();
  *this = sum;
}

std::size_t RunExtent::size_in_memory(std::size_t block_bytes) const {
  const std::size_t blocks = ((bodies + (rows * sizeof(Row))) / block_bytes) + 1;
  return bodies + (blocks * sizeof(BlockHeader)) + std::min(keys, blocks * longest_key);
}

std::uint32_t append_body(OrderedRows& pending, std::size_t block_bytes, std::string_view lasting,
                          Buffer& body) {
  constexpr std::size_t kAhead = 12;
  const std::span<const Row> rows = pending.rows;
  const std::span<const std::uint64_t> order = pending.order;
  const std::size_t start = body.size();
  std::uint32_t count = 0;
  for (; count < order.size() && body.size() - start + (count * sizeof(Row)) < block_bytes; ++count) {
    if (count + (2 * kAhead) < order.size()) {
      __builtin_prefetch(&rows[order[count + (2 * kAhead)]]);
      const Row& soon = rows[order[count + kAhead]];
      __builtin_prefetch(soon.key_data);
      if (lasting.empty()) {
        prefetch_payload(soon);
      }
    }
    const Row& row = rows[order[count]];
    const bool elsewhere = lies_in(lasting, row);
    char* to =
        body.room((2 * kMaxVarintSize) + row.key_size + (elsewhere ? sizeof(const char*) : row.payload_size));
    to = store_varint(to, row.key_size);
    to = store_varint(to, (2 * std::uint64_t{row.payload_size}) + (elsewhere ? 1 : 0));
    to = copy_padded(to, row.key_data, row.key_size);
    body.set_end(elsewhere ? store(to, row.payload_data)
                           : copy_padded(to, row.payload_data, row.payload_size));
  }
  pending.order = order.subspan(count);
  return count;
}

}  // namespace rowdiff
