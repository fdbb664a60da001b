#pragma once

#include <string>
#include <string_view>

namespace rowdiff {

// rowdiff(1), with its lists of commands and options made anew. The rest of it is written by hand.
std::string renewed_manual(std::string page);

// The page of all commands whose name starts with this word. Throws Error if there are none.
std::string command_page(std::string_view word);

}  // namespace rowdiff
