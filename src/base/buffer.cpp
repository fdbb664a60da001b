#include "base/buffer.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace rowdiff {

Buffer::~Buffer() { std::free(data_); }

void Buffer::reserve_large(std::size_t capacity) {
  constexpr std::size_t kPage = 4096;
  reallocate(std::max(capacity, size_) + kPadding);
  void* start = data_;
  if (std::size_t left = capacity; std::align(kPage, kPage, start, left) != nullptr) {
    ::madvise(start, left - (left % kPage), MADV_POPULATE_WRITE);
  }
}

void Buffer::grow(std::size_t size) { reallocate(std::max(size + kPadding, capacity_ + (capacity_ / 2))); }

void Buffer::reallocate(std::size_t capacity) {
  // realloc remaps large blocks instead of copying them, so the old and new never count twice.
  void* const data = std::realloc(data_, capacity + kPadding);
  if (data == nullptr) {
    throw std::bad_alloc();
  }
  data_ = static_cast<char*>(data);
  capacity_ = capacity;
}

}  // namespace rowdiff
