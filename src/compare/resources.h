#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "rowdiff/options.h"
#include "sort/workspace.h"

namespace rowdiff {

class Publication;

constexpr std::uint64_t kLeastMemory = std::uint64_t{16} << 20;

// How one comparison spends its memory and threads.
struct Resources {
  unsigned threads = 1;
  std::size_t batch_bytes = 0;
  std::size_t kept_bytes = 0;  // for rows that stay in memory between sorting and merging
  SortLimits side_sort;        // while one side is sorted at a time
  SortLimits repeated_key_sort;
  std::string temp_dir;
  std::stop_token stop;                // from outside; the work then ends with an exception
  Publication* publication = nullptr;  // takes the complete outputs, which otherwise appear at once
};

// Without --memory.
std::uint64_t default_memory();

Resources share_out(const ResourceOptions& options);

}  // namespace rowdiff
