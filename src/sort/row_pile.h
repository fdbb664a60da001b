#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "sort/run_builder.h"
#include "sort/sorted_rows.h"

namespace rowdiff {

// Takes rows one by one and gives them back in key order, on one thread. A few rows cost next to nothing,
// and any number fit the limits. Once read to its end, the pile is empty and can be filled again.
class RowPile {
 public:
  RowPile(Workspace& workspace, const SortLimits& limits, std::stop_source stop)
      : workspace_(workspace), limits_(limits), stop_(std::move(stop)) {}

  void add(std::string_view key, std::string_view payload);
  // Null at the end. The row is valid until the next call.
  const Row* next();

 private:
  void point_rows_at_bytes();
  void start_reading();

  Workspace& workspace_;
  SortLimits limits_;
  std::stop_source stop_;
  Batch batch_;
  std::optional<std::size_t> position_;  // in `batch_`, while reading
  std::optional<RunBuilder> builder_;
  std::optional<SortedRows> sorted_;
  std::uint64_t sorted_bytes_ = 0;
  std::unique_ptr<RowStream> stream_;
};

}  // namespace rowdiff
