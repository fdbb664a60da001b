#pragma once

#include <optional>
#include <vector>

#include "sort/key_sorter.h"
#include "sort/run_writer.h"

namespace rowdiff {

// Turns one thread's batches into runs: in memory while the workspace has room, else in a file.
class RunBuilder {
 public:
  // Payloads that lie in `lasting` stay valid without their batch.
  RunBuilder(Workspace& workspace, const SortLimits& limits, std::string_view lasting = {});

  // Takes the batch's keyed rows, and leaves it other memory to be refilled.
  void add(Batch& batch);
  std::vector<Run> finish();

 private:
  std::size_t run_target() const;
  void make_run();
  Run spill(OrderedRows rows);

  Workspace& workspace_;
  SortLimits limits_;
  std::string_view lasting_;

  std::vector<Row> rows_;
  std::vector<Batch> holders_;  // the first `held_` have the memory of `rows_`
  std::size_t held_ = 0;
  std::size_t bytes_ = 0;

  KeySorter sorter_;
  Buffer draft_;
  std::optional<SpillFile> spill_file_;
  std::optional<BlockCompressor> compressor_;
  SpillPiece piece_;
  std::vector<Run> runs_;
};

}  // namespace rowdiff
