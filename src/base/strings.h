#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rowdiff {

std::string joined(std::span<const std::string> parts, std::string_view separator);

// `old_part` is not empty.
std::string replaced(std::string_view text, std::string_view old_part, std::string_view new_part);

}  // namespace rowdiff
