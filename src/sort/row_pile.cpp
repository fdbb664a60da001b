#include "sort/row_pile.h"

#include "base/machine.h"

namespace rowdiff {
namespace {

// Each thread has a heap of its own, where what a large pile has freed would be of no use to the others.
constexpr std::uint64_t kBytesWorthReleasing = std::uint64_t{2} << 20;

}  // namespace

void RowPile::add(std::string_view key, std::string_view payload) {
  batch_.payloads.room(key.size() + payload.size());
  batch_.payloads.append(key);
  batch_.payloads.append(payload);
  batch_.rows.push_back({.key_size = static_cast<std::uint32_t>(key.size()),
                         .payload_size = static_cast<std::uint32_t>(payload.size())});
  if (batch_.payloads.size() + (batch_.rows.size() * sizeof(Row)) >= limits_.batch_bytes) {
    if (!builder_) {
      builder_.emplace(workspace_, limits_);
    }
    point_rows_at_bytes();
    builder_->add(batch_);
    batch_.clear();
    sorted_bytes_ += limits_.batch_bytes;
  }
}

const Row* RowPile::next() {
  if (!position_) {
    start_reading();
  }
  while (*position_ == batch_.rows.size()) {
    if (!stream_ || !stream_->read(batch_, stop_.get_token())) {
      batch_.clear();
      stream_.reset();
      sorted_.reset();
      position_.reset();
      if (std::exchange(sorted_bytes_, 0) >= kBytesWorthReleasing) {
        release_free_memory();
      }
      return nullptr;
    }
    position_ = 0;
  }
  return &batch_.rows[(*position_)++];
}

void RowPile::point_rows_at_bytes() {
  const char* at = batch_.payloads.data();
  for (Row& row : batch_.rows) {
    row.set_key({at, row.key_size});
    row.payload_data = at + row.key_size;
    at = row.payload_data + row.payload_size;
  }
}

void RowPile::start_reading() {
  position_ = 0;
  point_rows_at_bytes();
  if (!builder_) {
    std::ranges::sort(batch_.rows, KeyLess());
    return;
  }
  builder_->add(batch_);
  batch_.clear();
  std::vector<Run> runs = builder_->finish();
  builder_.reset();
  stream_ = sorted_.emplace(std::move(runs), workspace_, limits_, stop_).read();
}

}  // namespace rowdiff
