#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/find.h"

namespace rowdiff {

// The most that one row may hold. Its key, which can be twice as long, still fits 32 bits.
constexpr std::size_t kMaxRowBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxColumns = 100'000;

// Eight bytes of `key` from `offset` on, as a number that sorts as they do, filled up with zeros.
// The key is padded.
inline std::uint64_t key_word(std::string_view key, std::size_t offset) {
  if (offset >= key.size()) {
    return 0;
  }
  const std::uint64_t word = __builtin_bswap64(load<std::uint64_t>(key.data() + offset));
  const std::size_t left = key.size() - offset;
  return left >= sizeof word ? word : word & ~(~std::uint64_t{0} >> (8 * left));
}

// A key whose bytes sort in key order, and a payload in its source's Layout. Both lie in a Buffer, so they
// are padded. No key is the start of another.
struct Row {
  std::uint64_t key_prefix = 0;  // key_word(key(), 0), which settles most comparisons
  const char* key_data = nullptr;
  const char* payload_data = nullptr;
  std::uint32_t key_size = 0;
  std::uint32_t payload_size = 0;

  static Row of(std::string_view payload) {
    return {.payload_data = payload.data(), .payload_size = static_cast<std::uint32_t>(payload.size())};
  }

  std::string_view key() const { return {key_data, key_size}; }
  std::string_view payload() const { return {payload_data, payload_size}; }

  void set_key(std::string_view key) {
    key_prefix = key_word(key, 0);
    key_data = key.data();
    key_size = static_cast<std::uint32_t>(key.size());
  }
};

inline std::strong_ordering compare_keys(const Row& one, const Row& other) {
  if (one.key_prefix != other.key_prefix || one.key_size <= sizeof one.key_prefix) {
    return one.key_prefix <=> other.key_prefix;
  }
  // Since no key is the start of another, keys that differ do so before either ends.
  const std::size_t at = first_mismatch(one.key_data, other.key_data, one.key_size);
  return at == one.key_size ? std::strong_ordering::equal
                            : static_cast<unsigned char>(one.key_data[at]) <=>
                                  static_cast<unsigned char>(other.key_data[at]);
}

// Starts fetching a payload that is not in the cache. The processor finds the rest of a long one itself.
// Unless it is inlined first, GCC takes it for a function without effect and drops the call.
[[gnu::always_inline]] inline void prefetch_payload(const Row& row) {
  constexpr std::uint32_t kLine = 64;
  __builtin_prefetch(row.payload_data);
  __builtin_prefetch(row.payload_data + std::min(row.payload_size, kLine));
  __builtin_prefetch(row.payload_data + std::min(row.payload_size, 2 * kLine));
}

struct KeyLess {
  bool operator()(const Row& one, const Row& other) const { return compare_keys(one, other) < 0; }
};

// Rows and the memory that they point into. Moving a batch leaves them valid.
struct Batch {
  std::uint64_t sequence = 0;  // the batch's place in its stream, from 0 without gaps
  std::vector<Row> rows;       // may be empty
  Buffer payloads;
  Buffer keys;
  std::vector<std::shared_ptr<const void>> shared;  // memory that other batches point into as well
  std::size_t shared_bytes = 0;                     // the batch's part of that

  void clear() {
    rows.clear();
    payloads.clear();
    keys.clear();
    shared.clear();
    shared_bytes = 0;
  }
};

}  // namespace rowdiff
