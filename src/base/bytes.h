#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace rowdiff {

static_assert(std::endian::native == std::endian::little, "stored integers are copied as they lie in memory");

template <class T>
T load(const char* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
char* store(char* to, T value) {
  std::memcpy(to, &value, sizeof value);
  return to + sizeof value;
}

// Copies whole vectors, so it reads and overwrites up to 32 bytes past the ends. Returns `to + size`.
inline char* copy_padded(char* to, const char* from, std::size_t size) {
  constexpr std::size_t kStep = 32;
  std::size_t done = 0;
  do {
    std::memcpy(to + done, from + done, kStep);
    done += kStep;
  } while (done < size);
  return to + size;
}

// LEB128: seven bits a byte, lowest first, the top bit set where more follow.
constexpr std::size_t kMaxVarintSize = 10;

inline char* store_varint(char* to, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    *to++ = static_cast<char>(value | 0x80);
  }
  *to++ = static_cast<char>(value);
  return to;
}

// Moves `from` on by at most `kMaxVarintSize` bytes.
inline std::uint64_t take_varint(const char*& from) {
  std::uint64_t byte = static_cast<unsigned char>(*from++);
  std::uint64_t value = byte & 0x7f;
  for (unsigned shift = 7; byte >= 0x80 && shift < 64; shift += 7) {
    byte = static_cast<unsigned char>(*from++);
    value |= (byte & 0x7f) << shift;
  }
  return value;
}

}  // namespace rowdiff
