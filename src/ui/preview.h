#pragma once

#include <stop_token>
#include <string>

#include "rowdiff/options.h"

// A look at two sides before they are compared. Each function returns JSON, or throws Error.
namespace rowdiff::ui {

// Both sides' columns, and what a comparison would make of them or why it would refuse.
std::string preview_columns(const Options& options, const std::stop_token& stop);

// A few values of every column, and a column that looks like a key.
std::string preview_rows(const Options& options, const std::stop_token& stop);

}  // namespace rowdiff::ui
