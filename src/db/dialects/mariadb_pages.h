#pragma once

#include <memory>

#include "db/relation.h"

// MariaDB's ODBC driver holds each result whole. So a table is read in pages of a few megabytes, each of
// which starts after the last key of the one before.
namespace rowdiff::db {

// An index whose pages give the scan's order, or null.
const UniqueKey* paging_key(const Scan& scan);

std::unique_ptr<Cursor> read_pages(Connection& connection, const Scan& scan, const UniqueKey& key);

}  // namespace rowdiff::db
