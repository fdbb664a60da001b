#pragma once

#include <cstdint>
#include <memory>

#include "base/file.h"

namespace rowdiff {

enum class Compression : std::uint8_t { none, gzip, zstd };

// Compresses what is written to it into another sink.
class Compressor : public ByteSink {
 public:
  // Writes the end of the stream.
  virtual void finish() = 0;
};

// Null for `none`.
std::unique_ptr<Compressor> make_compressor(Compression compression, ByteSink& sink, unsigned threads);

}  // namespace rowdiff
