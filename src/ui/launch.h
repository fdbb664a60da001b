#pragma once

#include <functional>
#include <stop_token>
#include <string>

namespace rowdiff::ui {

// Serves the page until `stop` is requested, and opens a browser on it where there is a desktop. `announce`
// gets its address. The results lie in a private temporary folder, which goes at the end.
void launch(const std::function<void(const std::string&)>& announce, const std::stop_token& stop);

}  // namespace rowdiff::ui
