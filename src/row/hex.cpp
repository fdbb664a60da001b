#include "row/hex.h"

#include <array>
#include <cstdint>

#include "base/bytes.h"

namespace rowdiff {
namespace {

constexpr std::string_view kPrefix = "\\x";

using Bytes = std::uint8_t __attribute__((vector_size(16)));
using Pairs = std::uint16_t __attribute__((vector_size(16)));
using Packed = std::uint8_t __attribute__((vector_size(8)));
using WordPair = std::uint64_t __attribute__((vector_size(16)));

// Sixteen hex digits to eight bytes.
bool read_block(WordPair text, char* to) {
  const auto characters = std::bit_cast<Bytes>(text);
  const Bytes digits = characters - '0';
  const Bytes letters = (characters | 0x20) - 'a';
  const auto is_digit = std::bit_cast<Bytes>(digits < 10);
  const auto valid = std::bit_cast<WordPair>(is_digit | std::bit_cast<Bytes>(letters < 6));
  const auto pairs = std::bit_cast<Pairs>((digits & is_digit) | ((letters + 10) & ~is_digit));
  store(to, __builtin_convertvector((pairs << 4) | (pairs >> 8), Packed));
  return (valid[0] & valid[1]) == ~std::uint64_t{0};
}

}  // namespace

bool read_uuid(std::string_view text, char* to) {
  const char* const at = text.data();
  if (text.size() == 32) {
    return read_block(load<WordPair>(at), to) && read_block(load<WordPair>(at + 16), to + 8);
  }
  if (text.size() != 36 || at[8] != '-' || at[13] != '-' || at[18] != '-' || at[23] != '-') {
    return false;
  }
  const auto joined = [&](std::size_t first, std::size_t second) {
    return load<std::uint32_t>(at + first) | (std::uint64_t{load<std::uint32_t>(at + second)} << 32);
  };
  return read_block(WordPair{load<std::uint64_t>(at), joined(9, 14)}, to) &&
         read_block(WordPair{joined(19, 24), load<std::uint64_t>(at + 28)}, to + 8);
}

bool read_binary(std::string_view text, Buffer& out) {
  if (!text.starts_with(kPrefix) || text.size() % 2 != 0) {
    return false;
  }
  text.remove_prefix(kPrefix.size());
  out.resize(text.size() / 2);
  for (std::size_t done = 0; done < text.size(); done += sizeof(WordPair)) {
    std::array<char, sizeof(WordPair)> block{};
    block.fill('0');
    text.copy(block.data(), block.size(), done);
    if (!read_block(load<WordPair>(block.data()), out.data() + (done / 2))) {
      return false;
    }
  }
  return true;
}

void append_binary(std::string_view bytes, Buffer& out) {
  out.append(kPrefix);
  append_hex(bytes, out);
}

void append_hex(std::string_view bytes, Buffer& out) {
  out.set_end(put_hex_digits(out.room(2 * bytes.size()), bytes));
}

char* put_uuid(char* to, std::string_view bytes) {
  for (const std::size_t size : {4, 2, 2, 2}) {
    to = put_hex_digits(to, bytes.substr(0, size));
    *to++ = '-';
    bytes = bytes.substr(size);
  }
  return put_hex_digits(to, bytes.substr(0, 6));
}

void append_uuid(std::string_view bytes, Buffer& out) {
  out.set_end(put_uuid(out.room(3 * kUuidSize), bytes));
}

}  // namespace rowdiff
