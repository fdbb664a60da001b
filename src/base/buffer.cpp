#include "base/buffer.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace rowdiff {

Buffer::~Buffer() { std::free(data_); }

void Buffer::grow(std::size_t size) {
  const std::size_t capacity = std::max(size + kPadding, capacity_ + (capacity_ / 2));
  // realloc remaps large blocks instead of copying them, so the old and new never count twice.
  void* const data = std::realloc(data_, capacity + kPadding);
  if (data == nullptr) {
    throw std::bad_alloc();
  }
  data_ = static_cast<char*>(data);
  capacity_ = capacity;
}

}  // namespace rowdiff
