#pragma once

#include "base/file.h"
#include "compare/resources.h"
#include "row/source.h"

namespace rowdiff {

// Writes a source as CSV, in its own order and with every value verbatim.
void write_as_csv(Source& source, const Resources& resources, ByteSink& sink);

// Reads a source to its end, which checks all of it.
std::uint64_t count_rows(Source& source, const Resources& resources);

}  // namespace rowdiff
