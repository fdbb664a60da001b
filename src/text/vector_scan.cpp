#include "text/vector_scan.h"

#include <bit>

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

template <class Text>
HWY_INLINE const char* scan(std::string_view text, const TextDialect& dialect, std::vector<Row>& rows) {
  const char* const end = text.data() + text.size();
  const char delimiter = dialect.delimiter;
  const Bits delimiter_exists = delimiter == TextDialect::kNoDelimiter ? 0 : ~Bits{0};
  const char carriage_return = dialect.cr_ends_lines ? '\r' : '\n';
  const std::size_t blanks = dialect.blank_columns;
  const std::size_t wanted = dialect.columns + blanks - 1;
  const std::size_t bare_size = dialect.space_after_delimiter ? 2 * wanted : wanted;

  Text reader(dialect);
  const char* record = text.data();
  std::size_t delimiters = 0;  // of this record, in earlier blocks
  for (const char* at = record; at < end; at += kWidth) {
    Structure found = reader.read(at, find_all(at, delimiter) & delimiter_exists,
                                  find_all(at, '\n') | find_all(at, carriage_return));
    const Bits trusted = before_end(at, end) & (found.irregular - 1) & ~found.irregular;
    for (Bits ends = found.line_ends & trusted; ends != 0; ends &= ends - 1) {
      const char* const line_end = at + std::countr_zero(ends);
      if (line_end < record) {
        continue;  // the LF of a CRLF
      }
      const Bits own = ends ^ (ends - 1);
      const auto size = static_cast<std::size_t>(line_end - record);
      if (delimiters + static_cast<std::size_t>(std::popcount(found.delimiters & own)) != wanted ||
          size <= bare_size || size > kMaxRowBytes ||
          (blanks != 0 && std::string_view(line_end - blanks, blanks).find_first_not_of(delimiter) !=
                              std::string_view::npos)) {
        return record;
      }
      Row& row = rows.emplace_back();
      row.payload_data = record;
      row.payload_size = static_cast<std::uint32_t>(size - blanks);
      record = after_line_end(line_end);
      found.delimiters &= ~own;
      delimiters = 0;
    }
    if (found.irregular != 0) {
      break;
    }
    delimiters += static_cast<std::size_t>(std::popcount(found.delimiters));
  }
  return record;
}

const char* scan_records(std::string_view text, const TextDialect& dialect, std::vector<Row>& rows) {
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

const char* scan_regular_records(std::string_view text, const TextDialect& dialect, std::vector<Row>& rows) {
  return HWY_DYNAMIC_DISPATCH(scan_records)(text, dialect, rows);
}

std::uint64_t count_lines(std::string_view text) { return HWY_DYNAMIC_DISPATCH(count_line_ends)(text); }

}  // namespace rowdiff
#endif
