#include "db/row_writer.h"

#include <fmt/compile.h>

#include <cmath>
#include "base/words.h"
#include "row/notation.h"

namespace rowdiff::db {
namespace {

template <class Float>
char* spell_float(char* to, Float value) {
  if (std::isfinite(value)) [[likely]] {
    return fmt::format_to(to, FMT_COMPILE("{}"), value);
  }
  const std::string_view infinity = value > 0 ? "Infinity" : "-Infinity";
  return std::ranges::copy(std::isnan(value) ? "NaN" : infinity, to).out;
}

unsigned hex_value(char digit) { return (digit & 0xf) + (digit > '9' ? 9 : 0); }

char* decode_hex(std::string_view digits, char* to) {
  for (std::size_t at = 0; at + 1 < digits.size(); at += 2) {
    *to++ = static_cast<char>((hex_value(digits[at]) << 4) | hex_value(digits[at + 1]));
  }
  return to;
}

// SQLite's json_quote() escapes only quotes, backslashes and control characters, and copies all other bytes.
std::string json_unquoted(std::string_view json) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kControls = "\b\f\n\r\t";
  std::string text;
  for (std::size_t at = 1; at + 1 < json.size(); ++at) {
    char c = json[at];
    if (c == '\\') {
      c = json[++at];
      if (c == 'u') {
        decode_hex(json.substr(at + 3, 2), &c);
        at += 4;
      } else if (const std::size_t letter = kLetters.find(c); letter != std::string_view::npos) {
        c = kControls[letter];
      }
    }
    text += c;
  }
  return text;
}

}  // namespace

void append_from_hex(std::string_view digits, Buffer& bytes) {
  bytes.set_end(decode_hex(digits, bytes.room(digits.size() / 2)));
}

void RowWriter::add_float(float value) {
  add_short([&](char* to) { return spell_float(to, value); });
}

void RowWriter::add_float(double value, Tag tag) {
  add_short([&](char* to) { return spell_float(to, value); }, tag);
}

template <std::floating_point Float>
void RowWriter::add_float_text(std::string_view text, Tag tag) {
  Float value = 0;
  if (!parse_whole(text, value)) {
    throw Error(fmt::format("\"{}\" arrived in place of a floating-point number", text));
  }
  add_short([&](char* to) { return spell_float(to, value); }, tag);
}

template void RowWriter::add_float_text<float>(std::string_view, Tag);
template void RowWriter::add_float_text<double>(std::string_view, Tag);

void RowWriter::add_hex(std::string_view digits, Tag tag) {
  Buffer& payloads = batch_.payloads;
  payloads.set_end(
      PackedLayout::store_header(payloads.room(PackedLayout::kMaxHeaderSize), tag, digits.size() / 2));
  append_from_hex(digits, payloads);
}

void RowWriter::add(const Field& field, std::string_view value) {
  constexpr std::string_view kMidnight = " 00:00:00";
  constexpr std::size_t kOffsetSize = std::string_view(" +02:00").size();
  if (field.wire == Wire::bit_digits || field.wire == Wire::bit_bytes) {
    add_bits(value, field.wire == Wire::bit_digits ? 1 : 8);
  } else if (field.wire == Wire::tagged) {
    add_tagged(value);
  } else if (field.kind == Kind::integer || field.kind == Kind::decimal) {
    add_number(value);
  } else if (field.kind == Kind::padded_text) {
    add_bytes(value.substr(0, value.find_last_not_of(' ') + 1));
  } else if (field.kind == Kind::date && value.ends_with(kMidnight)) {
    add_bytes(value.substr(0, value.size() - kMidnight.size()));
  } else if (field.kind == Kind::instant && value.size() > kOffsetSize &&
             value[value.size() - kOffsetSize] == ' ') {
    // SQL Server sets the offset apart.
    add_bytes(std::string(value).erase(value.size() - kOffsetSize, 1));
  } else {
    add_bytes(value);
  }
}

// Drivers and ZEROFILL columns write 0.5 as "000.5" or ".5".
void RowWriter::add_number(std::string_view text) {
  while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) {
    text.remove_prefix(1);
  }
  if (text.starts_with('.') || text.starts_with("-.")) [[unlikely]] {
    add_bytes(std::string(text).insert(text.find('.'), "0"));
  } else {
    add_bytes(text);
  }
}

void RowWriter::add_bits(std::string_view digits, unsigned bits_per_digit) {
  if (digits.size() * bits_per_digit <= 64) {
    std::uint64_t value = 0;
    for (const char digit : digits) {
      value = (value << bits_per_digit) | (digit & ((1U << bits_per_digit) - 1));
    }
    add_integer(value);
    return;
  }
  if (digits.size() * bits_per_digit > kMaxBits) {
    throw Error(fmt::format("a bit string is longer than the limit of {} bits", grouped(kMaxBits)),
                "cast it to text in a --query");
  }
  add_bytes(decimal_of_bits(digits, bits_per_digit));
}

// The SQLite dialect says what each letter stands for.
void RowWriter::add_tagged(std::string_view text) {
  const std::string_view rest = text.substr(text.empty() ? 0 : 1);
  switch (text.empty() ? '\0' : text[0]) {
    case 't': add_bytes(rest); break;
    case 'r': add_float_text<double>(rest, Tag::real); break;
    case 'b': add_hex(rest, Tag::blob); break;
    case '"': add_bytes(json_unquoted(text)); break;
    default: add_bytes(text, Tag::integer);
  }
}

}  // namespace rowdiff::db
