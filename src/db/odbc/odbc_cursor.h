#pragma once

#include <memory>

#include "db/connection.h"

namespace rowdiff::db {

// Fetches blocks of rows where every field has a bound, and otherwise value by value: drivers do not agree on
// how to get the rest of a value that was cut in a block.
std::unique_ptr<Cursor> open_odbc_cursor(OdbcConnection& connection, const Select& select);

}  // namespace rowdiff::db
