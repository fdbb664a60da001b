#pragma once

#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace rowdiff::test {

// ROWDIFF_SEED tries other choices.
class Dice {
 public:
  Dice() : engine_(std::getenv("ROWDIFF_SEED") == nullptr ? 1 : std::stoul(std::getenv("ROWDIFF_SEED"))) {}

  std::size_t below(std::size_t end) { return engine_() % end; }
  template <class Item>
  Item one_of(const std::vector<Item>& items) {
    return items[below(items.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace rowdiff::test
