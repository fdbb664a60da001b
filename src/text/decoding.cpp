#include "text/decoding.h"

#include <fmt/core.h>
#include <iconv.h>

#include <cerrno>

#include <algorithm>
#include <array>
#include "base/strings.h"
#include "row/miscoding.h"
#include "row/schema.h"
#include "rowdiff/error.h"
#include "text/decompressor.h"
#include "text/vector_scan.h"

namespace rowdiff {
namespace {

// What Python, R, editors and databases call the encodings that iconv knows by another name. They are
// without letter case, dashes and underscores.
constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", "utf-8"},          {"utf8", "utf-8"},         {"utf8sig", "utf-8"},    {"utf8bom", "utf-8"},
    {"utf8mb4", "utf-8"},   {"utf16", "utf-16"},       {"utf16le", "utf-16le"}, {"utf16be", "utf-16be"},
    {"utf32", "utf-32"},    {"latin1", "latin1"},      {"latin2", "latin2"},    {"latin9", "latin-9"},
    {"iso88591", "latin1"}, {"cp1252", "cp1252"},      {"win1250", "cp1250"},   {"win1251", "cp1251"},
    {"win1252", "cp1252"},  {"macroman", "macintosh"}, {"euckr", "euc-kr"},     {"eucjp", "euc-jp"},
    {"koi8r", "koi8-r"},
});

std::string name_for_iconv(const std::string& encoding) {
  // A suffix such as //IGNORE would drop bytes.
  const std::string name = encoding.substr(0, encoding.find('/'));
  const std::string bare = replaced(loose_name(name), "-", "");
  const auto* const other = std::ranges::find(kOtherNames, bare, &decltype(kOtherNames)::value_type::first);
  return other == kOtherNames.end() ? name : std::string(other->second);
}

class Transcoder final : public ByteSource {
 public:
  Transcoder(ByteSource& from, std::string name, std::string encoding)
      : from_(from),
        name_(std::move(name)),
        encoding_(std::move(encoding)),
        converter_(open_converter(name_for_iconv(encoding_))) {
    if (!converter_) {
      throw Error(
          fmt::format("--encoding: \"{}\" is not a known encoding", encoding_),
          "common ones are windows-1252 (\"ANSI\"), latin1, utf-16, cp932 and gb18030; `iconv -l` lists all");
    }
  }

 private:
  std::size_t fetch(char* to, std::size_t size, const std::stop_token& stop) override {
    while (sent_ == converted_.size()) {
      if (!convert_more(stop)) {
        return 0;
      }
    }
    const std::size_t got = converted_.view().copy(to, size, sent_);
    sent_ += got;
    return got;
  }

  bool convert_more(const std::stop_token& stop) {
    constexpr std::size_t kPiece = std::size_t{1} << 16;
    constexpr std::size_t kGrowth = 12;  // TSCII, the worst case, makes four characters of one byte
    char* const free = raw_.room(kPiece);
    const std::size_t got = from_.read_some(free, kPiece, stop);
    raw_.set_end(free + got);

    char* in = raw_.data();
    std::size_t in_left = raw_.size();
    std::size_t out_left = (in_left + 1) * kGrowth;
    converted_.clear();
    char* out = converted_.room(out_left);
    const bool failed =
        ::iconv(converter_.get(), got == 0 ? nullptr : &in, &in_left, &out, &out_left) == SIZE_MAX &&
        errno != EINVAL;
    converted_.set_end(out);
    sent_ = 0;
    line_ += count_lines(converted_.view()) - (after_cr_ && converted_.view().starts_with('\n') ? 1 : 0);
    after_cr_ = converted_.view().ends_with('\r');
    if (failed || (got == 0 && in_left != 0)) {
      throw Error(fmt::format("{}:{}: the text is not valid {}", name_, line_, encoding_),
                  "name the file's real encoding with --encoding");
    }
    std::memmove(raw_.data(), in, in_left);
    raw_.resize(in_left);
    return got != 0 || !converted_.empty();
  }

  ByteSource& from_;
  std::string name_;
  std::string encoding_;
  Converter converter_;
  Buffer raw_;
  Buffer converted_;
  std::size_t sent_ = 0;
  std::uint64_t line_ = 1;
  bool after_cr_ = false;
};

}  // namespace

DecodedInput::DecodedInput(Input& input, const std::string& encoding, const std::stop_token& stop)
    : input_(input) {
  if (auto decompressor = make_decompressor(input, stop)) {
    stages_.push_back(std::move(decompressor));
  }
  if (name_for_iconv(encoding) != "utf-8") {
    stages_.push_back(std::make_unique<Transcoder>(bytes(), input.name(), encoding));
  }
}

}  // namespace rowdiff
