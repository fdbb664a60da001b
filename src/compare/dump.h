#pragma once

#include <cstdint>

#include "base/file.h"
#include "compare/open_side.h"
#include "compare/resources.h"

namespace rowdiff {

struct DumpTotals {
  std::uint64_t rows = 0;
  std::size_t tables = 0;  // zero unless a whole database went to a folder
};

// Dumps `options.a` to the one path in `options.output.files`, "-" for standard output.
DumpTotals dump(const Options& options, Observer& observer, const std::stop_token& stop);

// Dumps a side that is open. Returns its number of rows.
std::uint64_t dump_side(const OpenSide& side, const Options& options, const std::string& path,
                        const Resources& resources, Observer& observer);

}  // namespace rowdiff
