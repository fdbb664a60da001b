#pragma once

#include <string>

#include "cli/command.h"

namespace rowdiff {

std::string help_text(const Command& command);

}  // namespace rowdiff
