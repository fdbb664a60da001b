#pragma once

#include <memory>

#include "db/relation.h"

namespace rowdiff::db {

// Reads PostgreSQL through ODBC, where the driver spends more on a cell than the server on a row, alters
// dates, and holds as many rows as are fetched at once, however long. So each row comes as one text from a
// cursor on the server, and a long one in pieces, which bounds the size of any number of rows.
std::unique_ptr<Cursor> read_records(Connection& connection, const Scan& scan);

}  // namespace rowdiff::db
