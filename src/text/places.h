#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace rowdiff {

// The places of either of two bytes in padded text, one after another. It looks at `Width` bytes at a time,
// so unlike with `find_any`, the search for one place does not have to wait for the one before.
template <unsigned Width>
class Places {
 public:
  Places(const char* at, const char* end, char one, char other) : end_(end), one_(one), other_(other) {
    start_at(at);
  }

  void start_at(const char* at) {
    window_ = at;
    bits_ = look();
  }

  // The end if there are no more.
  const char* next() {
    while (bits_ == 0) {
      if (end_ - window_ <= Width) {
        return end_;
      }
      start_at(window_ + Width);
    }
    const char* const place = window_ + std::countr_zero(bits_);
    bits_ &= bits_ - 1;
    return std::min(place, end_);
  }

 private:
  std::uint64_t look() const {
    std::uint64_t bits = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (unsigned i = 0; i < Width; i += sizeof(__m128i)) {
      const __m128i text = _mm_loadu_si128(reinterpret_cast<const __m128i*>(window_ + i));
      const __m128i found =
          _mm_cmpeq_epi8(text, _mm_set1_epi8(one_)) | _mm_cmpeq_epi8(text, _mm_set1_epi8(other_));
      bits |= std::uint64_t{static_cast<unsigned>(_mm_movemask_epi8(found))} << i;
    }
#else
    for (unsigned i = 0; i < Width; ++i) {
      bits |= std::uint64_t{window_[i] == one_ || window_[i] == other_} << i;
    }
#endif
    return bits;
  }

  const char* end_;
  char one_;
  char other_;
  const char* window_ = nullptr;
  std::uint64_t bits_ = 0;  // of the places in the window that are still to come
};

}  // namespace rowdiff
