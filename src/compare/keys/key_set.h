#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "compare/resources.h"
#include "merge/listener.h"
#include "row/pairing.h"
#include "row/row_cursor.h"
#include "sort/sorted_rows.h"

namespace rowdiff {

// The keys of the differences that it hears, however many, in fixed memory.
class KeySet final : public DifferenceListener {
 public:
  // It keeps at most this part of `Resources::kept_bytes` in memory.
  static constexpr std::size_t kShare = 16;

  struct Key {
    std::string_view form;               // canonical
    std::array<const Cell*, 2> cells{};  // by side, padded and in key order; null for a side that lacked it
    bool repeats = false;                // a side had several rows with it
  };

  // Gives each key once, in order.
  class Cursor {
   public:
    explicit Cursor(const KeySet& keys);

    // Null at the end. The key is valid until the next call.
    const Key* next();

   private:
    RowCursor rows_;
    std::string form_;
    std::vector<Cell> cells_;
    Buffer scratch_;
    Key key_;
  };

  KeySet(Pairing pairing, const Resources& resources);
  ~KeySet() override;

  void forget() override;
  std::unique_ptr<SliceWriter> slice_writer(const std::stop_token& stop) override;
  // Ends the hearing. The rest is for afterwards, and safe from several threads.
  void seal();

  const Pairing& pairing() const { return pairing_; }
  std::uint64_t size() const { return size_; }
  std::uint64_t spilled_bytes() const { return workspace_.spilled_bytes; }
  // Rows whose keys are the canonical forms, in order. A form may come several times.
  RowCursor forms() const { return {sorted_->read(), stop_}; }

 private:
  class Heap;
  class Writer;

  Pairing pairing_;
  SortLimits limits_;
  std::stop_token stop_;
  Workspace workspace_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Heap>> heaps_;
  std::optional<SortedRows> sorted_;
  std::uint64_t size_ = 0;
};

}  // namespace rowdiff
