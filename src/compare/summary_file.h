#pragma once

#include <exception>
#include <memory>

#include "report/destination.h"
#include "rowdiff/options.h"

namespace rowdiff {

// Where --summary goes; null without it. Throws Error if that is an input or another output.
std::unique_ptr<Destination> open_summary_file(const Options& options);

// Whether the path is free, an empty file, an earlier summary or standard output.
bool holds_at_most_a_summary(const std::string& path);

// Puts the failure in the summary file, where that is possible.
void record_failure(const Options& options, const std::exception& failure, double seconds) noexcept;

// What to tell the user of any exception.
std::string message_of(const std::exception& failure);

}  // namespace rowdiff
