#include "report/compressor.h"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

// Compresses pieces of one size, so that the result does not depend on how threads cut up the text.
class PieceCompressor : public Compressor {
 public:
  explicit PieceCompressor(ByteSink& sink) : sink_(sink) { made_.resize(kMadeBytes); }

  void write(std::string_view bytes) final {
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, kPieceBytes - piece_.size());
      piece_.append(part);
      bytes.remove_prefix(part.size());
      if (piece_.size() == kPieceBytes) {
        compress_piece(false);
      }
    }
  }

  void finish() final { compress_piece(true); }

 protected:
  struct Step {
    std::size_t used = 0;
    std::size_t made = 0;
    bool ended = false;
  };

 private:
  static constexpr std::size_t kPieceBytes = std::size_t{1} << 18;
  static constexpr std::size_t kMadeBytes = std::size_t{1} << 16;

  virtual Step step(std::span<char> from, std::span<char> to, bool last) = 0;

  void compress_piece(bool last) {
    std::span<char> rest(piece_.data(), piece_.size());
    for (Step done; last ? !done.ended : !rest.empty(); rest = rest.subspan(done.used)) {
      done = step(rest, {made_.data(), made_.size()}, last);
      sink_.write(made_.view().substr(0, done.made));
    }
    piece_.clear();
  }

  ByteSink& sink_;
  Buffer piece_;
  Buffer made_;
};

class GzipCompressor final : public PieceCompressor {
 public:
  explicit GzipCompressor(ByteSink& sink) : PieceCompressor(sink), tables_(ISAL_DEF_LVL2_DEFAULT) {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = tables_.data();
    stream_.level_buf_size = static_cast<std::uint32_t>(tables_.size());
  }

 private:
  Step step(std::span<char> from, std::span<char> to, bool last) override {
    // The first byte goes alone, or ISA-L's choice of matches depends on the stream's address.
    const bool alone = std::exchange(at_start_, false) && from.size() > 1;
    if (alone) {
      from = from.first(1);
    }
    stream_.flush = alone ? SYNC_FLUSH : NO_FLUSH;
    stream_.next_in = reinterpret_cast<std::uint8_t*>(from.data());
    stream_.avail_in = static_cast<std::uint32_t>(from.size());
    stream_.next_out = reinterpret_cast<std::uint8_t*>(to.data());
    stream_.avail_out = static_cast<std::uint32_t>(to.size());
    stream_.end_of_stream = last && !alone ? 1 : 0;
    if (const int result = isal_deflate(&stream_); result != COMP_OK) {
      throw Error(fmt::format("cannot compress: error {} of ISA-L", result));
    }
    return {.used = from.size() - stream_.avail_in,
            .made = to.size() - stream_.avail_out,
            .ended = stream_.internal_state.state == ZSTATE_END};
  }

  std::vector<std::uint8_t> tables_;
  isal_zstream stream_{};
  bool at_start_ = true;
};

class ZstdCompressor final : public PieceCompressor {
 public:
  ZstdCompressor(ByteSink& sink, unsigned threads)
      : PieceCompressor(sink), context_(ZSTD_createCCtx(), &ZSTD_freeCCtx) {
    constexpr unsigned kMostWorkers = 4;  // each takes a few jobs' worth of memory
    constexpr int kJobBytes = 1 << 20;
    if (!context_) {
      throw std::bad_alloc();
    }
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
    // Any number of workers gives the same bytes. None is started for an output of one piece.
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_nbWorkers,
                           static_cast<int>(std::min(threads, kMostWorkers)));
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_jobSize, kJobBytes);
  }

 private:
  Step step(std::span<char> from, std::span<char> to, bool last) override {
    ZSTD_inBuffer in{.src = from.data(), .size = from.size(), .pos = 0};
    ZSTD_outBuffer out{.dst = to.data(), .size = to.size(), .pos = 0};
    const std::size_t left =
        ZSTD_compressStream2(context_.get(), &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left) != 0) {
      throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(left)));
    }
    return {.used = in.pos, .made = out.pos, .ended = left == 0};
  }

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_;
};

}  // namespace

// Fast levels, because the merge waits for them.
std::unique_ptr<Compressor> make_compressor(Compression compression, ByteSink& sink, unsigned threads) {
  if (compression == Compression::gzip) {
    return std::make_unique<GzipCompressor>(sink);
  }
  if (compression == Compression::zstd) {
    return std::make_unique<ZstdCompressor>(sink, threads);
  }
  return nullptr;
}

}  // namespace rowdiff
