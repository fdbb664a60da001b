#include "text/vector_scan.h"

#include <array>
#include <bit>
#include <span>

#include "text/field.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "text/vector_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowdiff::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// One bit for each of 64 bytes, the first byte lowest.
using Bits = std::uint64_t;
constexpr std::size_t kWidth = 64;

HWY_INLINE Bits find_all(const char* at, char byte) {
  const hn::CappedTag<std::uint8_t, kWidth> tag;
  const auto wanted = hn::Set(tag, static_cast<std::uint8_t>(byte));
  Bits bits = 0;
  for (std::size_t i = 0; i < kWidth; i += hn::Lanes(tag)) {
    Bits part = 0;
    const auto text = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(at + i));
    hn::StoreMaskBits(tag, hn::Eq(text, wanted), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << i;
  }
  return bits;
}

HWY_INLINE Bits before_end(const char* at, const char* end) {
  const auto left = static_cast<std::size_t>(end - at);
  return left >= kWidth ? ~Bits{0} : (Bits{1} << left) - 1;
}

// Marks the byte after each marked one, also across blocks.
class Successors {
 public:
  explicit Successors(bool first) : carry_(first ? 1 : 0) {}

  HWY_INLINE Bits of(Bits bits) { return (bits << 1) | std::exchange(carry_, bits >> 63); }

 private:
  Bits carry_;
};

struct Structure {
  Bits delimiters;
  Bits line_ends;
  Bits irregular;  // from here on the other two cannot be trusted
};

class QuotedText {
 public:
  explicit QuotedText(const TextDialect& dialect) : spaced_(dialect.space_after_delimiter) {}

  HWY_INLINE Structure read(const char* at, Bits delimiters, Bits line_ends) {
    // An odd number of quotes so far means inside:  a,"b,c",d  gives  001111000.
    const Bits quotes = find_all(at, '"');
    if ((quotes | inside_carry_) == 0 && !spaced_) [[likely]] {
      const Bits separators = delimiters | line_ends;
      may_open_.of(separators);
      return {
          .delimiters = delimiters, .line_ends = line_ends, .irregular = after_closing_.of(0) & ~separators};
    }
    Bits inside = quotes;
    inside ^= inside << 1;
    inside ^= inside << 2;
    inside ^= inside << 4;
    inside ^= inside << 8;
    inside ^= inside << 16;
    inside ^= inside << 32;
    inside ^= inside_carry_;
    inside_carry_ = 0 - (inside >> 63);

    const Bits separators = (delimiters | line_ends) & ~inside;
    const Bits opening = quotes & inside;
    const Bits closing = quotes & ~inside;
    Bits may_precede_opening = separators | closing;
    if (spaced_) {
      may_precede_opening |= after_delimiter_.of(delimiters & ~inside) & find_all(at, ' ');
    }
    return {.delimiters = delimiters & ~inside,
            .line_ends = line_ends & ~inside,
            .irregular = (opening & ~may_open_.of(may_precede_opening)) |
                         (after_closing_.of(closing) & ~(separators | opening))};
  }

 private:
  bool spaced_;
  Bits inside_carry_ = 0;
  Successors may_open_{true};
  Successors after_closing_{false};
  Successors after_delimiter_{false};
};

class EscapedText {
 public:
  explicit EscapedText(const TextDialect& /*dialect*/) {}

  HWY_INLINE Structure read(const char* at, Bits delimiters, Bits line_ends) {
    Bits escaped = std::exchange(carry_, 0);
    for (Bits backslashes = find_all(at, '\\') & ~escaped; backslashes != 0;) {
      const Bits first = backslashes & (0 - backslashes);
      escaped |= first << 1;
      carry_ = first >> 63;
      backslashes &= ~(first | (first << 1));
    }
    return {.delimiters = delimiters & ~escaped, .line_ends = line_ends & ~escaped, .irregular = 0};
  }

 private:
  Bits carry_ = 0;
};

// Where a record ends, and how many delimiters precede that place in the whole text.
struct RecordEnd {
  const char* at;
  std::size_t delimiters;
};

// Finds the ends of records, a stretch of text at a time and with hardly a branch.
template <class Text>
class EndFinder {
 public:
  static constexpr std::size_t kEnough = 256;

  EndFinder(std::string_view text, const TextDialect& dialect)
      : at_(text.data()),
        end_(text.data() + text.size()),
        delimiter_(dialect.delimiter),
        delimiter_exists_(dialect.delimiter == TextDialect::kNoDelimiter ? 0 : ~Bits{0}),
        return_ends_lines_(dialect.cr_ends_lines ? ~Bits{0} : 0),
        reader_(dialect) {}

  bool finished() const { return at_ >= end_; }
  bool saw_line_end_in_value() const { return inner_line_ends_ != 0; }

  // `ends` has room for `kEnough` and a block more. Returns how many it got.
  HWY_INLINE std::size_t find(RecordEnd* ends) {
    constexpr std::size_t kAhead = 2048;
    std::size_t count = 0;
    for (; at_ < end_ && count < enough_; at_ += kWidth) {
      __builtin_prefetch(at_ + kAhead);
      const Bits returns = find_all(at_, '\r');
      const Bits feeds = find_all(at_, '\n');
      const Structure found = reader_.read(at_, find_all(at_, delimiter_) & delimiter_exists_,
                                           feeds | (returns & return_ends_lines_));
      inner_line_ends_ |= (returns | feeds) ^ found.line_ends;
      Bits bits = found.line_ends & ~(feeds & after_return_.of(returns & found.line_ends));
      if (found.irregular != 0 || at_ + kWidth > end_) [[unlikely]] {
        bits &= before_end(at_, end_) & (found.irregular - 1) & ~found.irregular;
        end_ = at_;
      }
      RecordEnd* next = ends + count;
      count += static_cast<std::size_t>(std::popcount(bits));
      // Most blocks have no more than one, and writing it in vain is cheaper than asking.
      do {
        *next++ = {.at = at_ + std::countr_zero(bits),
                   .delimiters = delimiters_ + static_cast<std::size_t>(
                                                   std::popcount(found.delimiters & (bits ^ (bits - 1))))};
        bits &= bits - 1;
      } while (bits != 0);
      delimiters_ += static_cast<std::size_t>(std::popcount(found.delimiters));
    }
    enough_ = std::min(kEnough, 2 * enough_);
    return count;
  }

 private:
  std::size_t enough_ = 2;  // starts low, since what lies past an irregular record is found in vain
  const char* at_;
  const char* end_;
  char delimiter_;
  Bits delimiter_exists_;
  Bits return_ends_lines_;
  Text reader_;
  Successors after_return_{false};
  std::size_t delimiters_ = 0;
  Bits inner_line_ends_ = 0;
};

template <class Text>
HWY_INLINE RegularRecords scan(std::string_view text, const TextDialect& dialect, std::vector<Row>& rows) {
  const std::size_t blanks = dialect.blank_columns;
  const std::size_t wanted = dialect.columns + blanks - 1;
  const std::size_t bare_size = dialect.space_after_delimiter ? 2 * wanted : wanted;
  const auto ends_in_blanks = [&](const char* end) {
    return std::string_view(end - blanks, blanks).find_first_not_of(dialect.delimiter) ==
           std::string_view::npos;
  };

  EndFinder<Text> finder(text, dialect);
  std::array<RecordEnd, EndFinder<Text>::kEnough + kWidth> ends;
  const std::size_t first_row = rows.size();
  const char* record = text.data();
  std::size_t delimiters = 0;
  for (bool regular = true; regular && !finder.finished();) {
    const std::size_t count = finder.find(ends.data());
    rows.resize(rows.size() + count);
    Row* row = rows.data() + rows.size() - count;
    for (const RecordEnd& end : std::span(ends).first(count)) {
      const auto size = static_cast<std::size_t>(end.at - record);
      delimiters += wanted;
      regular = end.delimiters == delimiters && size > bare_size && size <= kMaxRowBytes &&
                (blanks == 0 || ends_in_blanks(end.at));
      if (!regular) {
        rows.resize(static_cast<std::size_t>(row - rows.data()));
        break;
      }
      row->payload_data = std::exchange(record, after_line_end(end.at));
      (row++)->payload_size = static_cast<std::uint32_t>(size - blanks);
    }
  }
  return {
      .rest = record,
      .lines = finder.saw_line_end_in_value() ? count_lines({text.data(), record}) : rows.size() - first_row};
}

RegularRecords scan_records(std::string_view text, const TextDialect& dialect, std::vector<Row>& rows) {
  return dialect.escaped ? scan<EscapedText>(text, dialect, rows) : scan<QuotedText>(text, dialect, rows);
}

std::uint64_t count_line_ends(std::string_view text) {
  const char* const end = text.data() + text.size();
  Successors after_return(false);
  std::uint64_t count = 0;
  for (const char* at = text.data(); at < end; at += kWidth) {
    const Bits returns = find_all(at, '\r');
    const Bits line_ends = returns | (find_all(at, '\n') & ~after_return.of(returns));
    count += static_cast<std::uint64_t>(std::popcount(line_ends & before_end(at, end)));
  }
  return count;
}

}  // namespace
}  // namespace rowdiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowdiff {

HWY_EXPORT(scan_records);
HWY_EXPORT(count_line_ends);

RegularRecords scan_regular_records(std::string_view text, const TextDialect& dialect,
                                    std::vector<Row>& rows) {
  return HWY_DYNAMIC_DISPATCH(scan_records)(text, dialect, rows);
}

std::uint64_t count_lines(std::string_view text) { return HWY_DYNAMIC_DISPATCH(count_line_ends)(text); }

}  // namespace rowdiff
#endif
