#pragma once

#include <string_view>

namespace rowdiff {

// A file that the build has embedded; see `embed` in src/meson.build.
struct Asset {
  std::string_view text;
  std::string_view digest;  // as a content security policy names it
};

}  // namespace rowdiff
