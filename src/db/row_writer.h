#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <string_view>

#include "db/connection.h"
#include "row/packed_layout.h"

namespace rowdiff::db {

// Fills a batch with cells. Every connection spells its values through this, so all give the same bytes.
class RowWriter {
 public:
  static constexpr std::size_t kMaxShortCell = 64;

  RowWriter(Batch& batch, std::size_t batch_bytes)
      : batch_(batch), packer_(batch), batch_bytes_(batch_bytes) {}

  void add_null() { packer_.add({}); }
  void add_bytes(std::string_view bytes, Tag tag = Tag::plain) { packer_.add(Cell::of(bytes, tag)); }

  // `spell` writes at most `kMaxShortCell` bytes at the place that it is given, and returns their end.
  template <class Spell>
  void add_short(Spell spell, Tag tag = Tag::plain) {
    char* const header = batch_.payloads.room(PackedLayout::kMaxHeaderSize + kMaxShortCell);
    char* const start = PackedLayout::store_header(header, tag, 0);
    char* const end = spell(start);
    PackedLayout::store_header(header, tag, end - start);
    batch_.payloads.set_end(end);
  }

  void add_integer(std::integral auto value, Tag tag = Tag::plain) {
    add_short([&](char* to) { return std::to_chars(to, to + kMaxShortCell, value).ptr; }, tag);
  }
  void add_boolean(bool value) { add_bytes(value ? "true" : "false"); }
  void add_float(float value);
  void add_float(double value, Tag tag = Tag::plain);
  // Text that reads back as the float, in whatever spelling.
  template <std::floating_point Float>
  void add_float_text(std::string_view text, Tag tag = Tag::plain);
  void add_hex(std::string_view digits, Tag tag = Tag::plain);

  // Text or bytes, in the form that the field's kind and wire say.
  void add(const Field& field, std::string_view value);

  void end_row() { packer_.end_row(); }
  bool full() const { return !batch_.rows.empty() && packer_.bytes() >= batch_bytes_; }
  // Returns whether the batch has rows.
  bool finish() {
    packer_.finish();
    return !batch_.rows.empty();
  }

 private:
  void add_number(std::string_view text);
  void add_bits(std::string_view digits, unsigned bits_per_digit);
  void add_tagged(std::string_view text);

  Batch& batch_;
  BatchPacker packer_;
  std::size_t batch_bytes_;
};

// Appends the bytes that `digits` spell.
void append_from_hex(std::string_view digits, Buffer& bytes);

// The last `Width` digits of `value`.
template <unsigned Width>
char* spell_digits(char* to, unsigned value) {
#pragma GCC unroll 8
  for (unsigned done = 1; done <= Width; ++done) {
    to[Width - done] = static_cast<char>('0' + (value % 10));
    value /= 10;
  }
  return to + Width;
}

inline char* spell_date(char* to, unsigned year, unsigned month, unsigned day) {
  to = year > 9999 ? std::to_chars(to, to + 10, year).ptr : spell_digits<4>(to, year);
  *to++ = '-';
  to = spell_digits<2>(to, month);
  *to++ = '-';
  return spell_digits<2>(to, day);
}

// With all six digits of the fraction.
inline char* spell_clock(char* to, unsigned hours, unsigned minutes, unsigned seconds,
                         unsigned microseconds) {
  to = hours > 99 ? std::to_chars(to, to + 10, hours).ptr : spell_digits<2>(to, hours);
  *to++ = ':';
  to = spell_digits<2>(to, minutes);
  *to++ = ':';
  to = spell_digits<2>(to, seconds);
  *to++ = '.';
  return spell_digits<6>(to, microseconds);
}

}  // namespace rowdiff::db
