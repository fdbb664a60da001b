#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace rowdiff {

// Memory that several threads draw on. Nobody waits for it: who gets none makes do without.
class MemoryBudget {
 public:
  // Goes back to the budget when destroyed.
  class Share {
   public:
    Share(Share&& other) noexcept : budget_(other.budget_), bytes_(std::exchange(other.bytes_, 0)) {}
    Share& operator=(Share&& other) noexcept {
      std::swap(budget_, other.budget_);
      std::swap(bytes_, other.bytes_);
      return *this;
    }
    ~Share() { budget_->left_ += bytes_; }

   private:
    friend class MemoryBudget;
    Share(MemoryBudget& budget, std::size_t bytes) : budget_(&budget), bytes_(bytes) {}

    MemoryBudget* budget_;
    std::size_t bytes_;
  };

  explicit MemoryBudget(std::size_t bytes) : left_(bytes) {}

  std::size_t left() const { return left_; }

  std::optional<Share> take(std::size_t bytes) {
    for (std::size_t left = left_; left >= bytes;) {
      if (left_.compare_exchange_weak(left, left - bytes)) {
        return Share(*this, bytes);
      }
    }
    return std::nullopt;
  }

 private:
  std::atomic<std::size_t> left_;
};

}  // namespace rowdiff
