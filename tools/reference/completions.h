#pragma once

#include <string>

// Each is the whole file that its shell loads.
namespace rowdiff {

namespace bash {
std::string completion();
}
namespace fish {
std::string completion();
}
namespace zsh {
std::string completion();
}

}  // namespace rowdiff
