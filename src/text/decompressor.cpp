#include "text/decompressor.h"

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <span>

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
          std::max<std::streamsize>(0, filter_.read(device, to, static_cast<std::streamsize>(size))));
    } catch (const std::ios_base::failure&) {
      throw_damaged(input_, format_);
    }
  }

  Input& input_;
  std::string_view format_;
  Filter filter_;
};

// For a format whose data is a series of members, each with an end of its own.
class MemberDecompressor : public ByteSource {
 protected:
  struct Step {
    std::size_t used = 0;
    std::size_t made = 0;
    bool member_ended = false;
    bool damaged = false;
  };

  MemberDecompressor(Input& input, std::string_view format) : input_(input), format_(format) {
    piece_.resize(kPiece);
  }

 private:
  virtual Step step(std::span<char> from, std::span<char> to) = 0;

  std::size_t fetch(char* to, std::size_t size, const std::stop_token& stop) final {
    while (true) {
      if (rest_.empty()) {
        rest_ = {piece_.data(), input_.read_some(piece_.data(), piece_.size(), stop)};
      }
      const bool no_more = rest_.empty();
      if (no_more && between_members_) {
        return 0;
      }
      const Step done = step(rest_, {to, std::min<std::size_t>(size, INT32_MAX)});
      rest_ = rest_.subspan(done.used);
      between_members_ = done.member_ended;
      if (done.damaged || (no_more && done.made == 0 && !done.member_ended)) {
        throw_damaged(input_, format_);
      }
      if (done.made > 0) {
        return done.made;
      }
    }
  }

  Input& input_;
  std::string_view format_;
  Buffer piece_;
  std::span<char> rest_;
  bool between_members_ = false;
};

// Boost's zstd filter takes a stream that is cut short for a whole one.
class ZstdDecompressor final : public MemberDecompressor {
 public:
  explicit ZstdDecompressor(Input& input)
      : MemberDecompressor(input, "zstd"), context_(ZSTD_createDCtx(), &ZSTD_freeDCtx) {
    if (!context_) {
      throw std::bad_alloc();
    }
    // Files made with --long need this.
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

 private:
  Step step(std::span<char> from, std::span<char> to) override {
    ZSTD_inBuffer in{.src = from.data(), .size = from.size(), .pos = 0};
    ZSTD_outBuffer out{.dst = to.data(), .size = to.size(), .pos = 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    return {
        .used = in.pos, .made = out.pos, .member_ended = result == 0, .damaged = ZSTD_isError(result) != 0};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_;
};

// A gzip file has to be read in turn, so its speed is the comparison's. ISA-L is far faster than zlib.
class GzipDecompressor final : public MemberDecompressor {
 public:
  explicit GzipDecompressor(Input& input) : MemberDecompressor(input, "gzip") { begin_member(); }

 private:
  void begin_member() {
    isal_inflate_init(&state_);
    isal_gzip_header_init(&header_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    in_header_ = true;
  }

  Step step(std::span<char> from, std::span<char> to) override {
    state_.next_in = reinterpret_cast<std::uint8_t*>(from.data());
    state_.avail_in = static_cast<std::uint32_t>(from.size());
    state_.next_out = reinterpret_cast<std::uint8_t*>(to.data());
    state_.avail_out = static_cast<std::uint32_t>(to.size());
    // Left to itself, isal_inflate misreads a header that comes in two pieces.
    const int result = in_header_ ? isal_read_gzip_header(&state_, &header_) : isal_inflate(&state_);
    in_header_ = in_header_ && result != ISAL_DECOMP_OK;
    const Step done{.used = from.size() - state_.avail_in,
                    .made = to.size() - state_.avail_out,
                    .member_ended = state_.block_state == ISAL_BLOCK_FINISH,
                    .damaged = result != ISAL_DECOMP_OK && result != ISAL_END_INPUT};
    if (done.member_ended) {
      begin_member();
    }
    return done;
  }

  inflate_state state_{};
  isal_gzip_header header_{};
  bool in_header_ = true;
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
    return std::make_unique<GzipDecompressor>(input);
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
