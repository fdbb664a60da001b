#include "sort/zstd_codec.h"

#include <fmt/core.h>
#include <zstd.h>

#include <new>

#include "rowdiff/error.h"

namespace rowdiff {
namespace {

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(result)));
  }
  return result;
}

}  // namespace

void FrameCompressor::Free::operator()(ZSTD_CCtx_s* context) const { ZSTD_freeCCtx(context); }

FrameCompressor::FrameCompressor(bool with_checksum) : context_(ZSTD_createCCtx()) {
  if (!context_) {
    throw std::bad_alloc();
  }
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, with_checksum ? 1 : 0));
  // Short matches, of which digits have many, save little and are the slowest part to decode.
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, 7));
}

void FrameCompressor::compress(std::span<const std::string_view> parts, int level, Buffer& out) {
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += part.size();
  }
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level));
  checked(ZSTD_CCtx_setPledgedSrcSize(context_.get(), size));
  for (const std::string_view& part : parts) {
    ZSTD_inBuffer from{.src = part.data(), .size = part.size(), .pos = 0};
    const ZSTD_EndDirective then = &part == &parts.back() ? ZSTD_e_end : ZSTD_e_flush;
    for (std::size_t unwritten = 1; unwritten != 0;) {
      const std::size_t room = ZSTD_compressBound(part.size());
      ZSTD_outBuffer to{.dst = out.room(room), .size = room, .pos = 0};
      unwritten = checked(ZSTD_compressStream2(context_.get(), &to, &from, then));
      out.set_end(out.end() + to.pos);
    }
  }
}

bool decompress(std::string_view frame, std::size_t size, Buffer& out) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  &ZSTD_freeDCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  // A block of a frame takes at least four bytes.
  if (size / ZSTD_BLOCKSIZE_MAX > frame.size() / 4) {
    return false;
  }
  out.resize(size);
  return ZSTD_decompressDCtx(context.get(), out.data(), size, frame.data(), frame.size()) == size;
}

}  // namespace rowdiff
