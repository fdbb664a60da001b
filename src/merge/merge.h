#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "merge/row_judge.h"
#include "sort/workspace.h"

namespace rowdiff {

struct MergeSide {
  RowStream& stream;  // keyed, and hoped to be in key order
  SideRows rows;
};

struct MergeSettings {
  unsigned threads = 1;
  SortLimits repeated_key_limits;
  // Called once for each thread.
  std::function<std::unique_ptr<SliceWriter>()> make_writer;
  // If set, it sees the counts so far after each slice, one thread at a time, and may end the merge early.
  std::function<bool(const MergeCounts&)> enough;
};

struct MergeResult {
  MergeCounts counts;
  Diagnosis diagnosis;
};

// Walks both sides once. Throws OutOfOrder, after which what was written means nothing. A failure requests
// `stop`.
MergeResult merge(const MergeSide& a, const MergeSide& b, const MergeSettings& settings, Workspace& workspace,
                  std::stop_source stop);

}  // namespace rowdiff
