#pragma once

#include <stop_token>
#include <string>

#include "row/cell.h"
#include "rowdiff/options.h"

// Finding what to compare. Each function returns JSON, or throws Error.
namespace rowdiff::ui {

// What lies in the folder at `path`, or in the nearest one above it, and has `search` in its name.
std::string list_folder(const std::string& path, const std::string& search);

// Connects to a database, or looks at a file or a folder. A failure is part of the answer.
std::string test_source(const Options& options, Side side, const std::stop_token& stop);

// Each side's tables, and which of them pair by name. A file is a side of one table.
std::string list_tables(const Options& options, const std::stop_token& stop);

}  // namespace rowdiff::ui
