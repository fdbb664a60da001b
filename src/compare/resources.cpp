#include "compare/resources.h"

#include <algorithm>

#include "base/environment.h"
#include "base/machine.h"

namespace rowdiff {
namespace {

constexpr std::size_t kKiB = 1024;
constexpr std::size_t kMiB = kKiB * kKiB;

std::string default_temp_dir() {
  const std::string folder = environment("TMPDIR").value_or("");
  // /tmp is often memory, which is what a spill is to save.
  return folder.empty() ? "/var/tmp" : folder;
}

}  // namespace

std::uint64_t default_memory() { return usable_memory() / 4; }

// Two thirds keep rows. The other third gathers runs while sorting; while merging, it holds the
// current blocks of both sides, the batches under way and the rows of repeated keys.
Resources share_out(const ResourceOptions& options) {
  const std::size_t memory = std::max(kLeastMemory, options.memory ? *options.memory : default_memory());
  const std::size_t working = memory / 3;
  const auto threads = static_cast<unsigned>(
      std::clamp<std::size_t>(options.threads ? *options.threads : usable_cores(), 1, memory / (8 * kMiB)));
  // Each thread also has a heap, a stack and a compressor. A few of those pass as part of the program.
  constexpr unsigned kFreeThreads = 8;
  const std::size_t thread_bytes = 2 * kMiB * (std::max(threads, kFreeThreads) - kFreeThreads);
  const std::size_t batch_bytes = std::clamp(working / (32 * threads), 32 * kKiB, 256 * kKiB);
  const std::size_t pile_bytes = std::clamp(working / (16 * threads), 256 * kKiB, 16 * kMiB);
  return {.threads = threads,
          .batch_bytes = batch_bytes,
          .kept_bytes = memory - working - thread_bytes,
          .side_sort = {.threads = threads,
                        .run_bytes = std::min(working / threads, 1024 * kMiB),
                        .block_bytes = std::clamp(working / 2560, 16 * kKiB, 128 * kKiB),
                        .merge_bytes = working / 7 * 2,
                        .batch_bytes = batch_bytes},
          .repeated_key_sort = {.run_bytes = pile_bytes,
                                .block_bytes = 16 * kKiB,
                                .merge_bytes = pile_bytes,
                                .batch_bytes = 64 * kKiB},
          .temp_dir = options.temp_dir.empty() ? default_temp_dir() : options.temp_dir};
}

}  // namespace rowdiff
