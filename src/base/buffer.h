#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

namespace rowdiff {

// Growable bytes that are never zeroed. Once it holds memory, `kPadding` bytes past the capacity may be
// read and overwritten, so loops can move whole vectors. Growing moves the contents.
class Buffer {
 public:
  static constexpr std::size_t kPadding = 64;

  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer(std::move(other)).swap(*this);
    return *this;
  }
  ~Buffer();

  char* data() { return data_; }
  const char* data() const { return data_; }
  char* end() { return data_ + size_; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  std::string_view view() const { return {data_, size_}; }

  // Returns the end, with room for `bytes` more. Write there, then call `set_end`.
  char* room(std::size_t bytes) {
    if (bytes >= capacity_ - size_) [[unlikely]] {
      grow(size_ + bytes);
    }
    return end();
  }
  void set_end(const char* end) { size_ = static_cast<std::size_t>(end - data_); }

  void resize(std::size_t size) {
    if (size >= capacity_) {
      grow(size);
    }
    size_ = size;
  }
  // For a large buffer that is filled at once and kept: no spare capacity, and all its pages in one request.
  // Huge pages are slower under a hypervisor that takes free ones back.
  void reserve_large(std::size_t capacity);
  void clear() { size_ = 0; }

  void push_back(char byte) {
    *room(1) = byte;
    ++size_;
  }
  void append(std::string_view bytes) {
    if (!bytes.empty()) {
      std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
      size_ += bytes.size();
    }
  }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void grow(std::size_t size);
  void reallocate(std::size_t capacity);

  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace rowdiff
