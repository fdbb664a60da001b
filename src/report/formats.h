#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "report/compressor.h"
#include "report/writer.h"
#include "rowdiff/options.h"

namespace rowdiff {

// One output that the user asked for.
struct OutputTarget {
  std::string path;  // empty for standard output
  Compression compression = Compression::none;
  std::unique_ptr<Writer> (*make_writer)(const WriterSetup&) = nullptr;
};

// The files, then standard output. Throws Error for an unknown format or extension, or a file named twice.
std::vector<OutputTarget> targets_of(const OutputOptions& options);

}  // namespace rowdiff
