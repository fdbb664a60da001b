#pragma once

#include <memory>

#include "row/source.h"

namespace rowdiff {

// Walks a stream row by row, on one thread.
class RowCursor {
 public:
  RowCursor(std::unique_ptr<RowStream> rows, std::stop_token stop)
      : rows_(std::move(rows)), stop_(std::move(stop)) {}

  // Null at the end. The row is valid until the cursor has been advanced and asked again.
  const Row* row() {
    while (position_ == batch_.rows.size() && rows_) {
      position_ = 0;
      if (!rows_->read(batch_, stop_)) {
        batch_.clear();
        rows_.reset();
      }
    }
    return rows_ ? &batch_.rows[position_] : nullptr;
  }
  void advance() { ++position_; }

  // Of rows in key order: passes those before `key`, and tells whether the next one has it.
  bool seek(std::string_view key) {
    while (row() != nullptr && row()->key() < key) {
      advance();
    }
    return row() != nullptr && row()->key() == key;
  }

 private:
  std::unique_ptr<RowStream> rows_;
  std::stop_token stop_;
  Batch batch_;
  std::size_t position_ = 0;
};

}  // namespace rowdiff
