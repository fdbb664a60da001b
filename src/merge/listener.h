#pragma once

#include <memory>
#include <span>
#include <stop_token>

#include "merge/difference.h"

namespace rowdiff {

// Hears the differences of a comparison, whichever of them are written.
class DifferenceListener {
 public:
  virtual ~DifferenceListener() = default;

  // Called before each attempt at the merge. What it has heard until then means nothing.
  virtual void forget() = 0;
  // One for each merge thread, whose waits end once `stop` is requested. Safe from several threads.
  virtual std::unique_ptr<SliceWriter> slice_writer(const std::stop_token& stop) = 0;
};

// A writer that also tells the listeners.
std::unique_ptr<SliceWriter> overheard(std::unique_ptr<SliceWriter> writer,
                                       std::span<DifferenceListener* const> listeners,
                                       const std::stop_token& stop);

}  // namespace rowdiff
