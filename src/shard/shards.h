#pragma once

#include <stop_token>

#include "rowdiff/observer.h"
#include "rowdiff/options.h"
#include "rowdiff/summary.h"

// One comparison over many machines: the three steps of `rowdiff shard`. Each throws Error if it cannot
// finish, and has then written nothing but the summary file.
namespace rowdiff::shard {

// Writes the plan to `path`, and tells the observer what its shards will cost.
void make_plan(const Options& options, const std::string& path, Observer& observer,
               const std::stop_token& stop);

// For both of these, `given` is what was typed beside the plan, and its operands start with the plan.

// Writes the part to `path`, and returns the summary of that shard alone.
Summary run_shard(const Options& given, const std::string& path, Observer& observer,
                  const std::stop_token& stop);

// Writes the outputs and the summary file as one comparison would.
Summary combine(const Options& given, Observer& observer, const std::stop_token& stop);

}  // namespace rowdiff::shard
