#include "row/key_form.h"

#include <algorithm>

namespace rowdiff {
namespace {

constexpr char kEnd = 0;
constexpr char kEscape = 1;  // 0 and 1 are written as this, then themselves plus one

char* write_signed(char* to, std::int64_t value) {
  return store(to, __builtin_bswap64(static_cast<std::uint64_t>(value) ^ (std::uint64_t{1} << 63)));
}

char* flip(char* from, char* end) {
  std::transform(from, end, from, [](char byte) { return static_cast<char>(~byte); });
  return end;
}

// Two digits a byte, as 1 to 100, then `kEnd`.
template <class DigitAt>
char* write_digits(char* to, std::int64_t from, std::int64_t end, DigitAt digit_at) {
  for (; from + 1 < end; from += 2) {
    *to++ = static_cast<char>(1 + (10 * digit_at(from)) + digit_at(from + 1));
  }
  if (from < end) {
    *to++ = static_cast<char>(1 + (10 * digit_at(from)));
  }
  return store(to, kEnd);
}

char* write_fraction(char* to, std::string_view digits) {
  return write_digits(to, 0, std::ssize(digits), [&](std::int64_t i) { return digits[i] - '0'; });
}

// The digits from `first` on: the place of the first that is not zero, then that one and the rest.
char* write_scientific(char* to, const Number& number, std::int64_t first) {
  constexpr std::int64_t kNear = 120;
  while (number.digit(first) == 0) {
    ++first;
  }
  const std::int64_t point = number.point - first;
  *to++ = static_cast<char>(0x80 + std::clamp(point, -kNear, kNear));
  if (std::abs(point) >= kNear) {
    to = write_signed(to, point);
  }
  return write_digits(to, first, number.size(), [&](std::int64_t i) { return number.digit(i); });
}

char* write_magnitude(char* to, const Number& number) {
  if (number.point > kMaxWholeDigits) {
    return write_scientific(store(to, static_cast<char>(static_cast<int>(Lead::number) + 10)), number, 0);
  }
  std::uint64_t whole = 0;
  for (std::int64_t i = 0; i < number.point; ++i) {
    whole = (whole * 10) + static_cast<std::uint64_t>(number.digit(i));
  }
  to = write_whole_part(to, whole, !number.whole(), false);
  return number.whole() ? to : write_scientific(to, number, std::max<std::int64_t>(number.point, 0));
}

char* write_escaped(char* to, std::string_view bytes) {
  for (const char byte : bytes) {
    if (byte == kEnd || byte == kEscape) {
      *to++ = kEscape;
      *to++ = static_cast<char>(byte + 1);
    } else {
      *to++ = byte;
    }
  }
  return to;
}

}  // namespace

char* write_number(char* to, const Number& number) {
  switch (number.rank) {
    case Number::Rank::minus_infinity: return write_lead(to, Lead::minus_infinity);
    case Number::Rank::infinity: return write_lead(to, Lead::infinity);
    case Number::Rank::nan: return write_lead(to, Lead::nan);
    case Number::Rank::finite: break;
  }
  char* const end = write_magnitude(to, number);
  return number.negative ? flip(to, end) : end;
}

char* write_moment(char* to, const Moment& moment) {
  if (moment.rank == Moment::Rank::minus_infinity || moment.rank == Moment::Rank::infinity) {
    return write_lead(to,
                      moment.rank == Moment::Rank::infinity ? Lead::after_all_time : Lead::before_all_time);
  }
  if (moment.rank == Moment::Rank::zero_date) {
    to = write_signed(write_lead(to, Lead::zero_date), moment.seconds);
  } else if (moment.seconds >> 32 == 0) {
    to = store(write_lead(to, Lead::before_2106),
               __builtin_bswap32(static_cast<std::uint32_t>(moment.seconds)));
  } else {
    to = write_signed(write_lead(to, moment.seconds < 0 ? Lead::before_1970 : Lead::later), moment.seconds);
  }
  if (moment.rank == Moment::Rank::skipped) {
    to = write_signed(store(to, '\xff'), moment.skipped_at);
  }
  return write_fraction(to, moment.fraction);
}

char* write_span(char* to, const Moment& span) {
  to = write_lead(to, span.negative ? Lead::negative_span : Lead::span);
  char* const end = write_fraction(write_signed(to, span.seconds), span.fraction);
  return span.negative ? flip(to, end) : end;
}

char* write_bytes(char* to, Lead lead, std::string_view bytes) {
  using Block = std::uint8_t __attribute__((vector_size(16)));
  using Words = std::uint64_t __attribute__((vector_size(16)));
  constexpr Block kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  to = write_lead(to, lead);
  Words escapes{};
  std::size_t done = 0;
  for (; done + sizeof(Block) < bytes.size(); done += sizeof(Block)) {
    const auto block = load<Block>(bytes.data() + done);
    store(to + done, block);
    escapes |= std::bit_cast<Words>(block <= kEscape);
  }
  if (!bytes.empty()) {
    const auto last = load<Block>(bytes.data() + done);
    store(to + done, last);
    escapes |=
        std::bit_cast<Words>((last <= kEscape) & (kPlaces < static_cast<std::uint8_t>(bytes.size() - done)));
  }
  return store((escapes[0] | escapes[1]) == 0 ? to + bytes.size() : write_escaped(to, bytes), kEnd);
}

}  // namespace rowdiff
