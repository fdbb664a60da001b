#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "row/source.h"
#include "sort/run.h"
#include "sort/workspace.h"

namespace rowdiff {

// The result of the external merge sort. It can be read any number of times.
class SortedRows {
 public:
  // Sorts a stream of keyed rows. Payloads that lie in `lasting` outlive the result.
  static SortedRows sort(RowStream& rows, std::string_view lasting, Workspace& workspace,
                         const SortLimits& limits, std::stop_source stop);

  // Merges runs into longer ones until a block of each fits the limits.
  SortedRows(std::vector<Run> runs, Workspace& workspace, const SortLimits& limits, std::stop_source stop);

  std::unique_ptr<RowStream> read() const;

  std::size_t run_count() const { return runs_.size(); }
  std::size_t early_merges() const { return early_merges_; }

 private:
  std::size_t choose_early_merge() const;

  SortLimits limits_;
  std::vector<Run> runs_;
  std::size_t early_merges_ = 0;
};

}  // namespace rowdiff
