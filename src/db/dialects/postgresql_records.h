#pragma once

#include <memory>

#include "db/relation.h"

namespace rowdiff::db {

// Reads PostgreSQL through ODBC, where the driver spends more on a cell than the server on a row, alters
// dates, and holds as many rows as are fetched at once, however long. So each row comes as one text from a
// cursor on the server, and a long one in pieces, which bounds the size of any number of rows.
std::unique_ptr<Cursor> read_records(Connection& connection, const Scan& scan);

// The best size for such a range. Its copies in the driver then fit the memory that the heap keeps, whereas
// fresh pages for each would cost more than joining saves.
constexpr std::size_t kJoinedBytes = std::size_t{320} << 10;

// Once for each connection, for the same reason on the server.
void prepare_for_joined_records(Connection& connection);

// The same for a range of a table, with all its rows in one text, which saves the server and the driver
// their work for each row. Null if the rows turn out too many or too long for that.
std::unique_ptr<Cursor> read_joined_records(Connection& connection, const Scan& scan);

}  // namespace rowdiff::db
