#pragma once

#include <cstdint>

namespace rowdiff {

// What the machine has, or the process's control group allows if that is less.
std::uint64_t usable_memory();
unsigned usable_cores();

// Hands freed memory back to the system, so that the next stage does not add to the last.
void release_free_memory();

}  // namespace rowdiff
