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
//   body   rows: varint key size, varint payload size times two, key, payload
//
// In memory, an odd payload size means that the payload's address stands in its place.
namespace rowdiff {

struct BlockHeader {
  std::uint64_t stored_size = 0;
  std::uint64_t body_size = 0;
  std::uint32_t first_key_size = 0;
  std::uint32_t rows = 0;

  // What the block takes while it is being merged.
  std::size_t working_size(bool in_memory) const {
    return first_key_size + (rows * sizeof(Row)) + (in_memory ? 0 : body_size);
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
  // The rows point into `body` or into the run.
  void load(const BlockPlace& place, Buffer& body, std::vector<Row>& block_rows) const;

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

// The most that some rows take as a run in memory.
struct RunExtent {
  std::size_t rows = 0;
  std::size_t bodies = 0;
  std::size_t keys = 0;
  std::size_t longest_key = 0;

  void add(std::span<const Row> more, std::string_view lasting);
  std::size_t size_in_memory(std::size_t block_bytes) const;
};

// Moves rows from the front of `pending` to the end of `body`, until they would take `block_bytes` in a
// merge. A payload that lies in `lasting` is not copied. Returns their number.
std::uint32_t append_body(OrderedRows& pending, std::size_t block_bytes, std::string_view lasting,
                          Buffer& body);

}  // namespace rowdiff
