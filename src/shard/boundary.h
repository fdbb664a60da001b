#pragma once

#include <string>
#include <vector>

#include "row/pairing.h"

namespace rowdiff::shard {

struct KeyCell {
  Tag tag = Tag::null;
  std::string text;

  Cell cell() const { return Cell::of(text, tag); }
};

// The first cells of a key, as one side spells them. It comes just before all keys that start so.
struct Boundary {
  Side side = Side::a;
  std::vector<KeyCell> cells;

  std::string form_at(std::size_t place, const Pairing& pairing) const;
  // It sorts among the canonical forms of whole keys.
  std::string form(const Pairing& pairing) const;
};

// A boundary has at most so many cells.
constexpr std::size_t kDeepestBoundary = 8;

}  // namespace rowdiff::shard
