#include "sort/run_builder.h"

namespace rowdiff {
namespace {

// A row's entry, and its two words in the key sorter.
constexpr std::size_t kBytesPerRow = sizeof(Row) + (2 * sizeof(std::uint64_t));
constexpr std::size_t kCachedRunBytes = std::size_t{8} << 20;
constexpr std::size_t kMemoryBlockBytes = std::size_t{16} << 10;

}  // namespace

RunBuilder::RunBuilder(Workspace& workspace, const SortLimits& limits, std::string_view lasting)
    : workspace_(workspace), limits_(limits), lasting_(lasting) {}

void RunBuilder::add(Batch& batch) {
  if (batch.rows.empty()) {
    return;
  }
  rows_.insert(rows_.end(), batch.rows.begin(), batch.rows.end());
  bytes_ += (batch.rows.size() * kBytesPerRow) + batch.payloads.capacity() + batch.keys.capacity() +
            batch.shared_bytes;
  if (held_ == holders_.size()) {
    holders_.emplace_back();
  }
  Batch& holder = holders_[held_++];
  holder.payloads.swap(batch.payloads);
  holder.keys.swap(batch.keys);
  holder.shared.swap(batch.shared);
  if (bytes_ >= run_target()) {
    make_run();
  }
}

std::vector<Run> RunBuilder::finish() {
  if (!rows_.empty()) {
    make_run();
  }
  return std::move(runs_);
}

// Small runs sort in the cache, but on disk fewer is better. They grow with the input, so that their number
// grows far more slowly.
std::size_t RunBuilder::run_target() const {
  const std::size_t growth = kCachedRunBytes * runs_.size() * limits_.threads / 128;
  // A run that is to stay in memory needs as much again for its draft.
  return spill_file_ ? std::min(limits_.run_bytes, 8 * (kCachedRunBytes + growth))
                     : std::min(limits_.run_bytes / 2, kCachedRunBytes + growth);
}

void RunBuilder::make_run() {
  const OrderedRows rows{.rows = rows_, .order = sorter_.order(rows_)};
  std::optional<Run> kept;
  if (!spill_file_) {
    kept = make_run_in_memory(rows, std::min(limits_.block_bytes, kMemoryBlockBytes), lasting_,
                              workspace_.memory, draft_);
  }
  runs_.push_back(kept ? std::move(*kept) : spill(rows));

  holders_.resize(held_);
  for (Batch& holder : holders_) {
    // A buffer that grew for one huge row would count against every later run.
    if (holder.payloads.capacity() + holder.keys.capacity() > 8 * limits_.batch_bytes) {
      holder = Batch();
    }
    holder.clear();
  }
  rows_.clear();
  held_ = 0;
  bytes_ = 0;
}

Run RunBuilder::spill(OrderedRows rows) {
  if (!spill_file_) {
    spill_file_.emplace(workspace_);
    compressor_.emplace();
    draft_ = Buffer();
  }
  while (!rows.order.empty()) {
    compressor_->add_block(rows, limits_.block_bytes, spill_file_->level(), piece_);
    if (piece_.bytes.size() >= limits_.batch_bytes || rows.order.empty()) {
      spill_file_->write(piece_);
    }
  }
  return spill_file_->finish_run();
}

}  // namespace rowdiff
