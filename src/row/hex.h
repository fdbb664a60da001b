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

// Appends two lower-case digits a byte.
void append_hex(std::string_view bytes, Buffer& out);

// Appends \x and lower-case hex digits.
void append_binary(std::string_view bytes, Buffer& out);

}  // namespace rowdiff
