#include "sort/sorted_rows.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "base/parallel.h"
#include "base/sequencer.h"
#include "sort/run_builder.h"
#include "sort/run_stream.h"

namespace rowdiff {
namespace {

Run merge_into_file(std::span<const Run> runs, SpillFile& file, const SortLimits& limits,
                    std::stop_source& stop) {
  const std::unique_ptr<RowStream> rows = merge_runs(runs, limits);
  Sequencer<SpillPiece> in_order(limits.threads, [&](SpillPiece& piece) { file.write(piece); });
  run_parallel(limits.threads, stop, [&](unsigned /*worker*/) {
    BlockCompressor compressor;
    Batch batch;
    SpillPiece piece;
    std::vector<std::uint64_t> order;
    while (rows->read(batch, stop.get_token())) {
      order.resize(batch.rows.size());
      std::iota(order.begin(), order.end(), 0);
      for (OrderedRows pending{.rows = batch.rows, .order = order}; !pending.order.empty();) {
        compressor.add_block(pending, limits.block_bytes, file.level(), piece);
      }
      in_order.put(batch.sequence, piece, stop.get_token());
    }
  });
  return file.finish_run();
}

}  // namespace

SortedRows SortedRows::sort(RowStream& rows, std::string_view lasting, Workspace& workspace,
                            const SortLimits& limits, std::stop_source stop) {
  std::mutex mutex;
  std::vector<Run> runs;
  run_parallel(limits.threads, stop, [&](unsigned /*worker*/) {
    RunBuilder builder(workspace, limits, lasting);
    for (Batch batch; rows.read(batch, stop.get_token());) {
      builder.add(batch);
    }
    std::vector<Run> own = builder.finish();
    const std::scoped_lock lock(mutex);
    std::ranges::move(own, std::back_inserter(runs));
  });
  return {std::move(runs), workspace, limits, std::move(stop)};
}

SortedRows::SortedRows(std::vector<Run> runs, Workspace& workspace, const SortLimits& limits,
                       std::stop_source stop)
    : limits_(limits), runs_(std::move(runs)) {
  // Runs are merged from the front and join at the back, so each pass sees a row once. A pass has a file of
  // its own, which is gone when the next pass has read it.
  std::ranges::sort(runs_, std::less(),
                    [](const Run& run) { return std::pair(run.file == nullptr, run.size); });
  std::optional<SpillFile> file;
  std::size_t left_in_pass = 0;
  while (const std::size_t count = choose_early_merge()) {
    if (left_in_pass < count) {
      file.emplace(workspace);
      left_in_pass = runs_.size();
    }
    left_in_pass -= count;
    Run merged = merge_into_file(std::span(runs_).first(count), *file, limits_, stop);
    runs_.erase(runs_.begin(), runs_.begin() + static_cast<std::ptrdiff_t>(count));
    runs_.push_back(std::move(merged));
    ++early_merges_;
  }
}

// How many runs from the front to merge now: as many as fit, but no more than it takes to make all fit.
std::size_t SortedRows::choose_early_merge() const {
  std::size_t all = 0;
  for (const Run& run : runs_) {
    all += run.largest_block;
  }
  if (all <= limits_.merge_bytes || runs_.size() <= 2) {
    return 0;
  }
  std::size_t count = 2;
  std::size_t chosen = runs_[0].largest_block + runs_[1].largest_block;
  while (count < runs_.size() && chosen + runs_[count].largest_block <= limits_.merge_bytes &&
         all - chosen + (2 * limits_.block_bytes) > limits_.merge_bytes) {
    chosen += runs_[count++].largest_block;
  }
  return count;
}

std::unique_ptr<RowStream> SortedRows::read() const { return merge_runs(runs_, limits_); }

}  // namespace rowdiff
