#pragma once

#include <cstdint>

namespace rowdiff {

// What the machine has, or the process's control group allows if that is less.
std::uint64_t usable_memory();
unsigned usable_cores();

// Has large blocks go back to the system when they are freed. By default each thread's heap would come to
// keep up to 64 MB of them, which no budget accounts for. For a program's start.
void keep_little_free_memory();

// Hands freed memory back to the system, so that the next stage does not add to the last.
void release_free_memory();

}  // namespace rowdiff
