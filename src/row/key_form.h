#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "row/moment.h"
#include "row/number.h"

// Canonical forms: bytes that sort as their values do, and of which none is the start of another.
// Each function writes one, returns its end and may overwrite up to 32 bytes after that.
namespace rowdiff {

// The first byte of a form. Dumps are sorted in the order of the forms, which their format promises.
enum class Lead : std::uint8_t {
  null = 0x01,
  minus_infinity = 0x10,
  // A negative number is its magnitude's form with every bit flipped, so it starts with 0x75 to 0x7e.
  number = 0x80,  // plus 1 to 9 for the size of the whole part, or 10 for 20 digits and more
  infinity = 0x90,
  nan = 0x91,
  before_all_time = 0xa0,
  zero_date = 0xa1,
  before_1970 = 0xa2,
  before_2106 = 0xa3,
  later = 0xa4,
  after_all_time = 0xa5,
  negative_span = 0xb0,
  span = 0xb1,
  uuid = 0xc0,
  json = 0xc8,
  text = 0xd0,
  binary = 0xe0,
};

constexpr std::int64_t kMaxWholeDigits = 19;
// The most that a form adds to the bytes or digits of its value.
constexpr std::size_t kFormOverhead = 32;

inline char* write_lead(char* to, Lead lead) { return store(to, lead); }

// Twice the whole part, plus one if a fraction follows, in as few bytes as hold it.
inline char* write_whole_part(char* to, std::uint64_t whole, bool fraction_follows, bool negative) {
  const std::uint64_t flip = negative ? ~std::uint64_t{0} : 0;
  const std::uint64_t doubled = (whole << 1) | (fraction_follows ? 1 : 0);
  const std::uint64_t overflow = whole >> 63;
  const auto size = static_cast<unsigned>(71 - std::countl_zero(doubled | 1 | (overflow << 63))) / 8;
  *to = static_cast<char>((static_cast<unsigned>(Lead::number) + size + overflow) ^ flip);
  store(to + 1, __builtin_bswap64(doubled << (64 - (8 * size))) ^ flip);
  return to + 1 + size;
}

char* write_number(char* to, const Number& number);
char* write_moment(char* to, const Moment& moment);
char* write_span(char* to, const Moment& span);
// `bytes` are padded. The form is at most twice as long, plus two.
char* write_bytes(char* to, Lead lead, std::string_view bytes);

}  // namespace rowdiff
