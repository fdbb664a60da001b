#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.h"

struct ZSTD_CCtx_s;

namespace rowdiff {

// Makes zstd frames. It belongs to one thread at a time.
class FrameCompressor {
 public:
  explicit FrameCompressor(bool with_checksum);

  // Appends one frame that holds the parts one after another. Each gets its own code tables.
  void compress(std::span<const std::string_view> parts, int level, Buffer& out);

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };
  std::unique_ptr<ZSTD_CCtx_s, Free> context_;
};

// Replaces `out` by the contents of one frame. False unless that is intact and holds exactly `size` bytes.
bool decompress(std::string_view frame, std::size_t size, Buffer& out);

}  // namespace rowdiff
