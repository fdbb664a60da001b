#include "text/decompressor.h"

#include <fmt/core.h>
#include <zstd.h>

#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>

#include "rowdiff/error.h"

namespace rowdiff {
namespace {

namespace io = boost::iostreams;
using namespace std::string_view_literals;

constexpr std::streamsize kPiece = 1 << 17;

[[noreturn]] void throw_damaged(const Input& input, std::string_view format) {
  throw Error(fmt::format("{}: the {} data is cut short or damaged", input.name(), format),
              "check that the export and the copy finished");
}

template <class Filter>
class BoostDecompressor final : public ByteSource {
 public:
  BoostDecompressor(Input& input, std::string_view format, Filter filter)
      : input_(input), format_(format), filter_(std::move(filter)) {}

 private:
  struct Device : io::source {
    Input& input;
    const std::stop_token& stop;

    std::streamsize read(char* to, std::streamsize size) const {
      const std::size_t got = input.read_some(to, static_cast<std::size_t>(size), stop);
      return got == 0 ? -1 : static_cast<std::streamsize>(got);
    }
  };

  std::size_t fetch(char* to, std::size_t size, const std::stop_token& stop) override {
    Device device{{}, input_, stop};
    try {
      return static_cast<std::size_t>(
          std::max<std::streamsize>(0, filter_.read(device, to, std::streamsize(size))));
    } catch (const std::ios_base::failure&) {
      throw_damaged(input_, format_);
    }
  }

  Input& input_;
  std::string_view format_;
  Filter filter_;
};

// Boost's zstd filter takes a stream that is cut short for a whole one.
class ZstdDecompressor final : public ByteSource {
 public:
  explicit ZstdDecompressor(Input& input) : input_(input), context_(ZSTD_createDCtx(), &ZSTD_freeDCtx) {
    if (!context_) {
      throw std::bad_alloc();
    }
    // Files made with --long need this.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    piece_.resize(kPiece);
  }

 private:
  std::size_t fetch(char* to, std::size_t size, const std::stop_token& stop) override {
    ZSTD_outBuffer out{.dst = to, .size = size, .pos = 0};
    while (out.pos == 0) {
      if (in_.pos == in_.size) {
        in_ = {.src = piece_.data(), .size = input_.read_some(piece_.data(), piece_.size(), stop), .pos = 0};
      }
      if (in_.size == 0 && between_frames_) {
        break;
      }
      const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in_);
      between_frames_ = result == 0;
      if (ZSTD_isError(result) != 0 || (in_.size == 0 && out.pos == 0 && !between_frames_)) {
        throw_damaged(input_, "zstd");
      }
    }
    return out.pos;
  }

  Input& input_;
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_;
  Buffer piece_;
  ZSTD_inBuffer in_{};
  bool between_frames_ = false;
};

template <class Filter>
std::unique_ptr<ByteSource> through(Input& input, std::string_view format, Filter filter) {
  return std::make_unique<BoostDecompressor<Filter>>(input, format, std::move(filter));
}

// "BZh9" could start a header, so the mark of the first block or of the end has to follow.
bool is_bzip2(std::string_view start) {
  if (!start.starts_with("BZh") || start.size() < 4 || start[3] < '1' || start[3] > '9') {
    return false;
  }
  const std::string_view mark = start.substr(4, 6);
  return "1AY&SY"sv.starts_with(mark) || "\x17\x72\x45\x38\x50\x90"sv.starts_with(mark);
}

}  // namespace

std::unique_ptr<ByteSource> make_decompressor(Input& input, const std::stop_token& stop) {
  const std::string_view start = input.peek(10, stop);
  if (start.starts_with("\x1f\x8b")) {
    return through(input, "gzip", io::gzip_decompressor(io::gzip::default_window_bits, kPiece));
  }
  // The second is the skippable frame that pzstd begins with.
  if (start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("\x50\x2a\x4d\x18")) {
    return std::make_unique<ZstdDecompressor>(input);
  }
  if (start.starts_with("\xfd\x37\x7a\x58\x5a\x00"sv)) {
    return through(input, "xz", io::lzma_decompressor(kPiece));
  }
  if (is_bzip2(start)) {
    return through(input, "bzip2", io::bzip2_decompressor(false, kPiece));
  }
  return nullptr;
}

}  // namespace rowdiff
