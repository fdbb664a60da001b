#include "sort/run_writer.h"

#include <array>

namespace rowdiff {
namespace {

// From little more than a copy to a quarter of the size at a fifth of the speed.
constexpr std::array kLevels = {-1000, -20, -4, 1};

// Writes the start of a block and lets `append` add the body, whose sizes it puts in the header.
template <class Append>
BlockHeader write_block(const OrderedRows& pending, Buffer& out, Append append) {
  const std::string_view first_key = pending.rows[pending.order.front()].key();
  BlockHeader header{.first_key_size = static_cast<std::uint32_t>(first_key.size())};
  const std::size_t start = out.size();
  out.resize(start + sizeof header);
  out.append(first_key);
  const std::size_t body_start = out.size();
  append(header);
  header.stored_size = out.size() - body_start;
  header.checksum = header.checksum_with(first_key);
  store(out.data() + start, header);
  return header;
}

}  // namespace

std::optional<Run> make_run_in_memory(OrderedRows rows, std::size_t block_bytes, std::string_view lasting,
                                      MemoryBudget& memory, Buffer& draft) {
  Run run;
  draft.clear();
  while (!rows.order.empty()) {
    run.count(write_block(
        rows, draft, [&](BlockHeader& header) { append_body(rows, block_bytes, lasting, draft, header); }));
  }
  run.share = memory.take(draft.size());
  if (!run.share) {
    return std::nullopt;
  }
  run.memory.reserve_large(draft.size());
  run.memory.append(draft.view());
  return run;
}

SpillFile::SpillFile(Workspace& workspace)
    : workspace_(workspace), run_{.file = std::make_shared<File>(File::temporary(workspace.temp_dir))} {}

int SpillFile::level() const { return kLevels.at(effort_); }

void SpillFile::write(SpillPiece& piece) {
  const auto start = std::chrono::steady_clock::now();
  run_.file->write(piece.bytes.view());
  write_time_ += std::chrono::steady_clock::now() - start;
  compress_time_ += std::exchange(piece.compress_time, {});
  for (const BlockHeader& block : piece.blocks) {
    run_.count(block);
  }
  workspace_.spilled_bytes += piece.bytes.size();
  piece.bytes.clear();
  piece.blocks.clear();

  // A disk takes writes in bursts, so it is judged over a while.
  if (compress_time_ + write_time_ > std::chrono::milliseconds(100)) {
    if (write_time_ > 3 * compress_time_ && effort_ + 1 < kLevels.size()) {
      ++effort_;
    } else if (write_time_ < compress_time_ && effort_ > 0) {
      --effort_;
    }
    compress_time_ = write_time_ = {};
  }
}

Run SpillFile::finish_run() {
  return std::exchange(run_, {.file = run_.file, .offset = run_.offset + run_.size});
}

void BlockCompressor::add_block(OrderedRows& pending, std::size_t block_bytes, int level, SpillPiece& piece) {
  piece.blocks.push_back(write_block(pending, piece.bytes, [&](BlockHeader& header) {
    body_.clear();
    append_body(pending, block_bytes, {}, body_, header);
    const auto start = std::chrono::steady_clock::now();
    compressor_.compress(std::array{body_.view()}, level, piece.bytes);
    piece.compress_time += std::chrono::steady_clock::now() - start;
  }));
}

}  // namespace rowdiff
