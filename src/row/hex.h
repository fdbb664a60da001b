#pragma once

#include <string_view>

#include "base/buffer.h"

// Bytes spelled as hex digits.
namespace rowdiff {

constexpr std::size_t kUuidSize = 16;

// Reads 32 hex digits in either case, bare or as 8-4-4-4-12, into `kUuidSize` bytes.
bool read_uuid(std::string_view text, char* to);

// Reads \x and pairs of hex digits into `out`.
bool read_binary(std::string_view text, Buffer& out);

// Writes two lower-case digits a byte, and returns their end.
inline char* put_hex_digits(char* to, std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const char byte : bytes) {
    *to++ = kDigits[static_cast<unsigned char>(byte) >> 4];
    *to++ = kDigits[static_cast<unsigned char>(byte) & 0xf];
  }
  return to;
}

// Writes `kUuidSize` bytes as 8-4-4-4-12, and returns the end.
char* put_uuid(char* to, std::string_view bytes);
void append_uuid(std::string_view bytes, Buffer& out);

// Appends two lower-case digits a byte.
void append_hex(std::string_view bytes, Buffer& out);

// Appends \x and lower-case hex digits.
void append_binary(std::string_view bytes, Buffer& out);

}  // namespace rowdiff
