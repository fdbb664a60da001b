#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "row/batch.h"

namespace hwy {
class Sorter;
}

namespace rowdiff {

// Finds the key order of rows in memory. It keeps its buffers between calls.
class KeySorter {
 public:
  KeySorter();
  ~KeySorter();

  // The positions of the rows in key order, valid until the next call. Equal keys come in any order.
  std::span<const std::uint64_t> order(std::span<const Row> rows);

 private:
  // Entries whose keys agree before `offset`.
  struct Tie {
    std::span<std::uint64_t> entries;
    std::size_t offset;
  };

  void break_tie(Tie tie, std::span<const Row> rows);

  std::unique_ptr<hwy::Sorter> vector_sort_;
  std::vector<std::uint64_t> entries_;
  std::vector<std::uint64_t> words_;
  std::vector<Tie> ties_;
};

}  // namespace rowdiff
