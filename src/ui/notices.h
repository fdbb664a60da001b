#pragma once

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "rowdiff/observer.h"

namespace rowdiff::ui {

// Keeps the notices for the page.
class Notices : public Observer {
 public:
  void notice(std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    notices_.emplace_back(text);
  }

  std::vector<std::string> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(notices_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> notices_;
};

}  // namespace rowdiff::ui
