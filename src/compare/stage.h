#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "base/deadline.h"
#include "row/source.h"
#include "rowdiff/error.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// Tells the observer how far some streams have got.
class Stage {
 public:
  Stage(std::string_view name, std::size_t streams, Observer& observer);

  // The same rows. `describe` rewords the stream's errors. The stage outlives the result.
  std::unique_ptr<RowStream> watch(std::size_t number, std::unique_ptr<RowStream> rows,
                                   std::function<Error(const Error&)> describe);
  // Reports the time that it took.
  void finish() const;

 private:
  class Watched;

  std::string_view name_;
  Observer& observer_;
  Stopwatch stopwatch_;
  std::atomic<std::uint64_t> rows_ = 0;
  std::vector<std::atomic<double>> fractions_;  // negative where unknown
};

}  // namespace rowdiff
