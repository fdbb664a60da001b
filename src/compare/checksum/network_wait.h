#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <stop_token>

#include "db/sql_source.h"

namespace rowdiff {

// Whether the bytes that a side sent needed at least half of `time` on its link. A busy server also keeps the
// reader waiting, so after a slow run each link is timed with a result that costs the server nothing.
bool network_took_most_of(std::chrono::duration<double> time, const std::array<SqlSource*, 2>& sources,
                          const std::array<std::uint64_t, 2>& bytes, const std::stop_token& stop);

}  // namespace rowdiff
