#pragma once

#include <stop_token>

#include "rowdiff/error.h"
#include "rowdiff/observer.h"
#include "rowdiff/options.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// Compares `options.a` with `options.b`, writes the outputs and the summary file, and returns the summary.
// Throws Error if it cannot finish; no output has then appeared, unless `sorted` let it, and the summary file
// tells the failure. With `quiet` and nothing to write it may stop early, and only `passed` is then complete.
// Requesting `stop` ends it with an exception, and cancels what it runs on a server.
Summary compare(const Options& options, Observer& observer, const std::stop_token& stop = {});

}  // namespace rowdiff
