#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "sort/run.h"
#include "sort/workspace.h"
#include "sort/zstd_codec.h"

namespace rowdiff {

// Nothing if the budget has no room for it. Its size is found by writing it to `draft` first.
std::optional<Run> make_run_in_memory(OrderedRows rows, std::size_t block_bytes, std::string_view lasting,
                                      MemoryBudget& memory, Buffer& draft);

// Compressed blocks on their way to a file.
struct SpillPiece {
  Buffer bytes;
  std::vector<BlockHeader> blocks;
  std::chrono::nanoseconds compress_time{};
};

// Appends runs to one temporary file, compressing harder the slower the disk takes them.
class SpillFile {
 public:
  explicit SpillFile(Workspace& workspace);

  // Safe from any thread.
  int level() const;
  // Adds the piece to the current run, and empties it.
  void write(SpillPiece& piece);
  Run finish_run();

 private:
  Workspace& workspace_;
  Run run_;
  std::atomic<std::size_t> effort_ = 1;
  std::chrono::nanoseconds compress_time_{};
  std::chrono::nanoseconds write_time_{};
};

// One for each thread that spills.
class BlockCompressor {
 public:
  // Moves one block of rows from the front of `pending` to `piece`.
  void add_block(OrderedRows& pending, std::size_t block_bytes, int level, SpillPiece& piece);

 private:
  FrameCompressor compressor_{true};
  Buffer body_;
};

}  // namespace rowdiff
