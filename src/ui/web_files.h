#pragma once

#include <string>

#include "ui/exchange.h"

namespace rowdiff::ui {

// The page, which has the empty name, or one of its styles and scripts.
Reply web_file(const std::string& name);

}  // namespace rowdiff::ui
