#pragma once

#include "rowdiff/observer.h"

namespace rowdiff {

// For a pass whose notices would repeat another's, or mislead.
class WithoutNotices final : public Observer {
 public:
  explicit WithoutNotices(Observer& observer) : observer_(observer) {}

  void detail(std::string_view text) override { observer_.detail(text); }
  void progress(const Progress& progress) override { observer_.progress(progress); }

 private:
  Observer& observer_;
};

}  // namespace rowdiff
