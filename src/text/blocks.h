#pragma once

#include <memory>
#include <optional>

#include "base/input.h"

namespace rowdiff {

struct TextBlock {
  std::uint64_t number = 0;
  std::string_view bytes;  // padded; cut anywhere
  bool last = false;
};

// Hands out text in numbered blocks, to several threads. There is always a last block, perhaps empty.
class BlockReader {
 public:
  virtual ~BlockReader() = default;

  // The block may lie in `storage`. Nothing after the last.
  virtual std::optional<TextBlock> next(Buffer& storage, const std::stop_token& stop) = 0;
  virtual std::optional<double> fraction_read() const = 0;
};

// A regular file from `offset` on, each thread reading its own block. `mapped` is empty or the whole file.
std::unique_ptr<BlockReader> read_blocks_at_once(const Input& input, std::string_view mapped,
                                                 std::uint64_t offset, std::size_t block_size);

// The rest of `source`, which draws on `input`, read ahead on a thread of its own.
std::unique_ptr<BlockReader> read_blocks_in_turn(ByteSource& source, const Input& input,
                                                 std::size_t block_size);

}  // namespace rowdiff
