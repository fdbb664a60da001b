#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace rowdiff {

// Nothing if the variable is not set.
inline std::optional<std::string> environment(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

}  // namespace rowdiff
