#include "sort/run.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <cstddef>
#include <functional>

#include "rowdiff/error.h"
#include "sort/zstd_codec.h"

namespace rowdiff {
namespace {

// Stands in for a payload.
struct Address {
  const char* bytes;
};

bool lies_in(std::string_view region, const Row& row) {
  return std::greater_equal()(row.payload_data, region.data()) &&
         std::less()(row.payload_data, region.data() + region.size());
}

// Below this, leaving out the start of a key saves less than rebuilding it costs.
constexpr std::size_t kLeastShared = 16;

[[noreturn]] void throw_damaged(const File& file) {
  throw Error(fmt::format("{}: what was read back is not what was written", file.name()), "check the disk");
}

}  // namespace

std::uint64_t BlockHeader::checksum_with(std::string_view first_key) const {
  return XXH64(first_key.data(), first_key.size(), XXH64(this, offsetof(BlockHeader, checksum), 0));
}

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
  if (file && place.header.first_key_size > largest_block) {
    throw_damaged(*file);
  }
  place.first_key.resize(place.header.first_key_size);
  fetch(place.first_key.data(), place.first_key.size());
  if (file && place.header.checksum != place.header.checksum_with(place.first_key)) {
    throw_damaged(*file);
  }
  place.body_offset = at;
  // Many runs are read from one file at once, so the system sees no pattern to read ahead by.
  constexpr std::uint64_t kStretch = std::uint64_t{1} << 18;
  const std::uint64_t ahead = ((place.end() / kStretch) + 1) * kStretch;
  if (file && start / kStretch != place.end() / kStretch && ahead < size) {
    file->announce_read(offset + ahead, std::min(kStretch, size - ahead));
  }
  return place;
}

void Run::load(const BlockPlace& place, Batch& block) const {
  const BlockHeader& header = place.header;
  if (file) {
    block.keys.resize(header.stored_size);
    file->read_whole_at(offset + place.body_offset, block.keys.data(), block.keys.size());
    if (!decompress(std::exchange(block.keys, {}).view(), header.body_size, block.payloads)) {
      throw_damaged(*file);
    }
  }
  const char* at = file ? block.payloads.data() : memory.data() + place.body_offset;
  const char* const end = at + header.body_size;
  // Each row's place depends on the one before, so the processor would fetch them one by one.
  constexpr std::size_t kLine = 64;
  for (const char* line = at; !file && line < std::min(end, at + (256 * kLine)); line += kLine) {
    __builtin_prefetch(line);
  }
  block.rows.resize(header.rows);
  char* rebuilt = header.rebuilt_size == 0 ? nullptr : block.keys.room(header.rebuilt_size);
  const char* earlier_key = nullptr;
  for (Row& row : block.rows) {
    const std::uint64_t key_mark = take_varint(at);
    const std::uint64_t payload_mark = take_varint(at);
    const std::uint64_t key_size = key_mark / 2;
    if (key_mark % 2 == 0) {
      row.set_key({at, key_size});
      at += key_size;
    } else {
      const std::uint64_t shared = take_varint(at);
      char* const key = rebuilt;
      rebuilt = copy_padded(std::copy_n(earlier_key, shared, key), at, key_size - shared);
      row.set_key({key, key_size});
      at += key_size - shared;
    }
    earlier_key = row.key_data;
    row.payload_size = static_cast<std::uint32_t>(payload_mark / 2);
    const bool elsewhere = payload_mark % 2 != 0;
    row.payload_data = elsewhere ? rowdiff::load<Address>(at).bytes : at;
    at += elsewhere ? sizeof(Address) : row.payload_size;
  }
}

void append_body(OrderedRows& pending, std::size_t block_bytes, std::string_view lasting, Buffer& body,
                 BlockHeader& header) {
  constexpr std::size_t kAhead = 12;
  const std::span<const Row> rows = pending.rows;
  const std::span<const std::uint64_t> order = pending.order;
  const std::size_t start = body.size();
  std::size_t rebuilt = 0;
  std::uint32_t count = 0;
  for (std::string_view earlier_key;
       count < order.size() && body.size() - start + rebuilt + (count * sizeof(Row)) < block_bytes; ++count) {
    if (count + (2 * kAhead) < order.size()) {
      __builtin_prefetch(&rows[order[count + (2 * kAhead)]]);
      const Row& soon = rows[order[count + kAhead]];
      prefetch_payload(Row::of(soon.key()));
      if (lasting.empty()) {
        prefetch_payload(soon);
      }
    }
    const Row& row = rows[order[count]];
    const bool elsewhere = lies_in(lasting, row);
    std::size_t shared = std::min<std::size_t>(earlier_key.size(), row.key_size);
    shared = shared < kLeastShared ? 0 : first_mismatch(earlier_key.data(), row.key_data, shared);
    shared = shared < kLeastShared ? 0 : shared;
    earlier_key = row.key();

    char* to =
        body.room((3 * kMaxVarintSize) + row.key_size + (elsewhere ? sizeof(Address) : row.payload_size));
    to = store_varint(to, (2 * std::uint64_t{row.key_size}) + (shared > 0 ? 1 : 0));
    to = store_varint(to, (2 * std::uint64_t{row.payload_size}) + (elsewhere ? 1 : 0));
    if (shared > 0) {
      to = store_varint(to, shared);
      rebuilt += row.key_size;
    }
    to = copy_padded(to, row.key_data + shared, row.key_size - shared);
    body.set_end(elsewhere ? store(to, Address{row.payload_data})
                           : copy_padded(to, row.payload_data, row.payload_size));
  }
  pending.order = order.subspan(count);
  header.rows = count;
  header.body_size = body.size() - start;
  header.rebuilt_size = rebuilt;
}

}  // namespace rowdiff
