#pragma once

#include <functional>
#include <stop_token>

#include "compare/open_side.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

// The two halves of `compare`, for callers that open the sides themselves.
namespace rowdiff {

// What surrounds any comparison: it checks the outputs, shares out the resources, keeps to --timeout and
// writes the summary file. Whatever `work` throws after a stop becomes the time-out's Error, or Cancelled.
Summary conduct(const Options& options, const std::stop_token& stop,
                const std::function<Summary(const Resources&)>& work);

// Compares in the way that the options ask for. Writes the outputs, but not the summary file.
Summary compare_sides(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                      Observer& observer);

}  // namespace rowdiff
