#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/input.h"
#include "row/source.h"
#include "rowdiff/observer.h"
#include "rowdiff/options.h"

namespace rowdiff {

// A delimited file or pipe. `key` holds column names that the user expects, which help to find the header.
std::unique_ptr<Source> open_text(std::unique_ptr<Input> input, const TextOptions& options,
                                  std::span<const std::string> key, Observer& observer,
                                  const std::stop_token& stop);

// The names of any source's columns. Those of a delimited file keep their outer spaces and repeats.
std::vector<std::string> names_as_written(const Source& source);

}  // namespace rowdiff
