#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace rowdiff {

// Whatever ends a run. The message gives the place and the cause, the hint a likely remedy.
// Neither ever holds a password.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}

  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

}  // namespace rowdiff
