#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace rowdiff {

// The first of `bytes` in padded text, or `end`. For short texts, where a call to memchr costs more than
// the search.
template <class... Bytes>
const char* find_any(const char* at, const char* end, Bytes... bytes) {
#ifdef __SSE2__
  for (; at < end; at += sizeof(__m128i)) {
    const __m128i text = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
    const auto found =
        static_cast<unsigned>(_mm_movemask_epi8((_mm_cmpeq_epi8(text, _mm_set1_epi8(bytes)) | ...)));
    if (found != 0) {
      return std::min(at + std::countr_zero(found), end);
    }
  }
  return end;
#else
  return std::find_if(at, end, [=](char byte) { return ((byte == bytes) || ...); });
#endif
}

// The first offset at which two padded texts differ, or `size` if none below it does.
inline std::size_t first_mismatch(const char* one, const char* other, std::size_t size) {
#ifdef __SSE2__
  const auto same = [&](std::size_t at) {
    return static_cast<std::uint32_t>(
        _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(one + at)),
                                         _mm_loadu_si128(reinterpret_cast<const __m128i*>(other + at)))));
  };
  for (std::size_t at = 0;; at += 2 * sizeof(__m128i)) {
    const std::uint32_t bits = same(at) | (same(at + sizeof(__m128i)) << sizeof(__m128i));
    if (bits != ~std::uint32_t{0} || at + (2 * sizeof(__m128i)) >= size) {
      return std::min(size, at + static_cast<std::size_t>(std::countr_one(bits)));
    }
  }
#else
  return static_cast<std::size_t>(std::mismatch(one, one + size, other).first - one);
#endif
}

}  // namespace rowdiff
