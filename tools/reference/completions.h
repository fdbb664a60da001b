#pragma once

#include <string>

// Each is the whole file that its shell loads.
namespace rowdiff {

std::string bash_completion();
std::string fish_completion();
std::string zsh_completion();

}  // namespace rowdiff
