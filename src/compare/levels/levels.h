#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "compare/open_side.h"
#include "compare/resources.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// One step of a drill-down. Below the first, each query holds `{{match EXPR, ...}}`.
struct Level {
  std::vector<std::string> key;
  std::string query_a;
  std::string query_b;
};

// Throws Error for an option that does not go with levels.
void check_options_for_levels(const Options& options);

// Compares the first level, and each further one where the level above it differs. The databases are
// connected and have no source. Writes the outputs, but not the summary file.
Summary compare_levels(const Options& options, std::span<const Level> levels,
                       std::array<OpenSide, 2> databases, const Resources& resources, Observer& observer);

}  // namespace rowdiff
