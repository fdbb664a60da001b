#pragma once

#include <bit>
#include <cstdint>

// Randomness without state: any row can be made from its number alone.
namespace rowdiff::generate {

// SplitMix64's output function, which maps no two numbers to one.
constexpr std::uint64_t scramble(std::uint64_t number) {
  number += 0x9e3779b97f4a7c15;
  number = (number ^ (number >> 30)) * 0xbf58476d1ce4e5b9;
  number = (number ^ (number >> 27)) * 0x94d049bb133111eb;
  return number ^ (number >> 31);
}

// The numbers below `size` in a random order: a Feistel network, applied until the result is in range.
class Permutation {
 public:
  Permutation(std::uint64_t size, std::uint64_t seed)
      : size_(size), seed_(scramble(seed)), half_bits_((std::bit_width(size) + 1) / 2) {}

  std::uint64_t at(std::uint64_t position) const {
    const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
    do {
      for (std::uint64_t round = 0; round < 4; ++round) {
        const std::uint64_t low = position & mask;
        const std::uint64_t noise = scramble(seed_ + 4 * low + round) & mask;
        position = (low << half_bits_) | ((position >> half_bits_) ^ noise);
      }
    } while (position >= size_);
    return position;
  }

 private:
  std::uint64_t size_;
  std::uint64_t seed_;
  std::uint64_t half_bits_;
};

}  // namespace rowdiff::generate
