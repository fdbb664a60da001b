#pragma once

#include <functional>
#include <stop_token>

#include "compare/open_side.h"
#include "compare/pass_role.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

// The parts of `compare`, for callers that open the sides themselves.
namespace rowdiff {

// Shares out the resources and keeps to --timeout. Whatever `work` throws after a stop becomes the time-out's
// Error, or Cancelled.
void in_time(const ResourceOptions& options, const std::stop_token& stop,
             const std::function<void(const Resources&)>& work);

// What surrounds any comparison: it checks the outputs, runs `work` in time, and makes the outputs and the
// summary file appear together.
Summary conduct(const Options& options, const std::stop_token& stop,
                const std::function<Summary(const Resources&)>& work);

// Compares in the way that the options ask for. Writes the outputs, but not the summary file.
// Of `role`, the selection applies to the first pass, and the listeners hear the last.
Summary compare_sides(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                      Observer& observer, const PassRole& role = {});

}  // namespace rowdiff
