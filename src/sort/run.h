#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/memory_budget.h"
#include "row/batch.h"

// A run is rows in key order, as a series of blocks. It never outlives the program that wrote it.
//
//   block  BlockHeader, the first row's key, the body: in a file one zstd frame with its checksum
//   body   rows: varint key size, varint payload size, key, payload
//
// Both sizes are doubled to make room for a flag. An odd key size is followed by a varint: so many first
// bytes are those of the key before, and are left out. An odd payload size means that the payload's address
// stands in its place.
namespace rowdiff {

struct BlockHeader {
  std::uint64_t stored_size = 0;
  std::uint64_t body_size = 0;
  std::uint64_t rebuilt_size = 0;  // of the keys that are stored in part
  std::uint32_t first_key_size = 0;
  std::uint32_t rows = 0;
  std::uint64_t checksum = 0;  // of the other members and the first key

  std::uint64_t checksum_with(std::string_view first_key) const;
  // What the block takes while it is being merged.
  std::size_t working_size(bool in_memory) const {
    return first_key_size + rebuilt_size + (rows * sizeof(Row)) + (in_memory ? 0 : body_size);
  }
};

struct BlockPlace {
  BlockHeader header;
  std::string first_key;
  std::uint64_t body_offset = 0;

  std::uint64_t end() const { return body_offset + header.stored_size; }
};

// Safe from several threads once written.
struct Run {
  Buffer memory;
  std::optional<MemoryBudget::Share> share;
  std::shared_ptr<File> file;  // null for a run in memory; other runs lie in it too
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint64_t rows = 0;
  std::size_t largest_block = 0;  // by working size

  // `at` counts from the start of the run.
  BlockPlace block_at(std::uint64_t at) const;
  // The rows point into the batch or into the run.
  void load(const BlockPlace& place, Batch& block) const;

  void count(const BlockHeader& block) {
    size += sizeof block + block.first_key_size + block.stored_size;
    rows += block.rows;
    largest_block = std::max(largest_block, block.working_size(file == nullptr));
  }
};

// Rows in the order that a KeySorter found.
struct OrderedRows {
  std::span<const Row> rows;
  std::span<const std::uint64_t> order;
};

// Moves rows from the front of `pending` to the end of `body`, until they would take `block_bytes` in a
// merge, and puts their number and sizes in `header`. A payload that lies in `lasting` is not copied.
void append_body(OrderedRows& pending, std::size_t block_bytes, std::string_view lasting, Buffer& body,
                 BlockHeader& header);

}  // namespace rowdiff
