#pragma once

#include <memory>

#include "merge/difference.h"

namespace rowdiff {

// Hears the differences of a comparison, whichever of them are written.
class DifferenceListener {
 public:
  virtual ~DifferenceListener() = default;

  // Called before each attempt at the merge. What it has heard until then means nothing.
  virtual void forget() = 0;
  // One for each merge thread. Safe from several threads.
  virtual std::unique_ptr<SliceWriter> slice_writer() = 0;
};

// A writer that also tells the listener, if there is one.
std::unique_ptr<SliceWriter> overheard(std::unique_ptr<SliceWriter> writer, DifferenceListener* listener);

}  // namespace rowdiff
