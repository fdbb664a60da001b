#pragma once

#include <span>
#include <string>

#include "cli/command.h"

namespace rowdiff {

enum class Request : std::uint8_t { run, help, version };

// Fills in `options` from the words after the command's name. Throws Error for a mistake, after taking all
// else that it could, so that the summary file can tell of it.
Request parse_arguments(const Command& command, std::span<const std::string> words, Options& options);

}  // namespace rowdiff
