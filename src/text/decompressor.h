#pragma once

#include <memory>

#include "base/input.h"

namespace rowdiff {

// For gzip, zstd, bzip2 and xz, known by their first bytes; null for anything else. Reading throws Error
// where the data is damaged or cut short.
std::unique_ptr<ByteSource> make_decompressor(Input& input, const std::stop_token& stop);

}  // namespace rowdiff
