#pragma once

#include <chrono>
#include <string_view>

namespace rowdiff {

// Reads the value of `option`: 30s, 1.5h, 250ms, 1h30m. The units are ns, us, ms, s, m or min, h and d, and
// a bare number is seconds. Throws Error for anything else.
std::chrono::nanoseconds parse_duration(std::string_view option, std::string_view text);

}  // namespace rowdiff
