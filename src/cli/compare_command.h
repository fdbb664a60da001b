#pragma once

#include <functional>
#include <stop_token>

#include "rowdiff/observer.h"
#include "rowdiff/options.h"
#include "rowdiff/summary.h"

namespace rowdiff {

using Comparer = std::function<Summary(const Options&, Observer&, const std::stop_token&)>;

// Settles what goes to standard output, compares, tells the summary in words, and returns the exit status.
int compare_and_tell(Options& options, const Comparer& comparer);

}  // namespace rowdiff
