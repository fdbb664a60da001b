#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include "base/memory_budget.h"

namespace rowdiff {

// What one sorter may use beside the workspace's shared memory.
struct SortLimits {
  unsigned threads = 1;
  std::size_t run_bytes = 0;    // rows that each thread gathers before it sorts them
  std::size_t block_bytes = 0;  // the unit in which a run is written and read back
  std::size_t merge_bytes = 0;  // for the current block of every run while they are merged
  std::size_t batch_bytes = 0;
};

// What the sorters of one comparison share. Safe from several threads.
struct Workspace {
  MemoryBudget memory;  // for runs that stay in memory
  std::string temp_dir;
  std::atomic<std::uint64_t> spilled_bytes = 0;
};

}  // namespace rowdiff
