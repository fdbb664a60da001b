#pragma once

#include <memory>
#include <span>

#include "row/source.h"
#include "sort/run.h"
#include "sort/workspace.h"

namespace rowdiff {

// The rows of all `runs`, which outlive the stream, in key order.
//
// Blocks are taken in the order of their first keys. A batch is every row up to the first key of the next
// block not yet taken, so threads gather and sort their batches side by side, each block read only once.
std::unique_ptr<RowStream> merge_runs(std::span<const Run> runs, const SortLimits& limits);

}  // namespace rowdiff
