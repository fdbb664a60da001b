#pragma once

#include <span>
#include <string>

#include "job/job_text.h"

namespace rowdiff::ui {

// A shell command for each check, one a line. They hold no password, and work from any folder.
std::string equivalent_commands(std::span<const NamedOptions> checks);

}  // namespace rowdiff::ui
