#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/bytes.h"
#include "row/hex.h"

// The small steps of writing a line. Each `put` writes into the room of a Buffer, may overwrite the padding
// after what it wrote, and returns the end.
namespace rowdiff {

inline char* put(char* to, std::string_view text) {
  std::memcpy(to, text.data(), text.size());
  return to + text.size();
}

// Binary as text: \x and two digits a byte.
inline char* put_hex(char* to, std::string_view bytes, std::string_view prefix = "\\x") {
  return put_hex_digits(put(to, prefix), bytes);
}

// Signed, so that the bytes outside ASCII are below zero.
using ByteVector = signed char __attribute__((vector_size(16)));

// Copies padded text, and tells whether it is free of the bytes that `special` picks from a ByteVector.
template <class Special>
bool copy_if_plain(char* to, std::string_view text, Special special) {
  constexpr std::size_t kStep = sizeof(ByteVector);
  static constexpr std::array<char, 2 * kStep> kOnesThenZeros = [] {
    std::array<char, 2 * kStep> bytes{};
    std::fill_n(bytes.begin(), kStep, '\xff');
    return bytes;
  }();
  const auto move = [&](std::size_t at) -> ByteVector {
    const auto bytes = load<ByteVector>(text.data() + at);
    store(to + at, bytes);
    return special(bytes);
  };
  ByteVector found{};
  std::size_t done = 0;
  for (; done + kStep < text.size(); done += kStep) {
    found |= move(done);
  }
  found |= move(done) & load<ByteVector>(kOnesThenZeros.data() + kStep - (text.size() - done));
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
  return (halves[0] | halves[1]) == 0;
}

// Texts that are prepared once and put on many lines, numbered from 0.
class Labels {
 public:
  void push_back(std::string_view text) {
    bytes_.room(text.size());
    bytes_.append(text);
    starts_.push_back(bytes_.size());
  }

  // Of all together.
  std::size_t bytes() const { return bytes_.size(); }
  // Padded.
  std::string_view operator[](std::size_t i) const {
    return {bytes_.data() + starts_[i], starts_[i + 1] - starts_[i]};
  }
  char* put(char* to, std::size_t i) const { return copy_padded(to, (*this)[i].data(), (*this)[i].size()); }

 private:
  Buffer bytes_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace rowdiff
