#pragma once

#include <memory>

#include "db/address.h"
#include "db/connection.h"
#include "db/lanes/built.h"

// Connections through an engine's own client library. Each gives the same cells as ODBC, only faster.
namespace rowdiff::db {

constexpr bool kHasLibpqLane = ROWDIFF_LIBPQ_LANE != 0;
constexpr bool kHasMariadbLane = ROWDIFF_MARIADB_LANE != 0;
constexpr bool kHasSqliteLane = ROWDIFF_SQLITE_LANE != 0;

// Defined only where the lane is built.
std::unique_ptr<Connection> open_libpq_lane(const Address& address, const Messenger& messenger);
std::unique_ptr<Connection> open_mariadb_lane(const Address& address, const Messenger& messenger);
std::unique_ptr<Connection> open_sqlite_lane(const Address& address, const Messenger& messenger);

// Unless told otherwise, SQLite counts its memory under one lock for all connections, also those of its ODBC
// driver. For a program's start, and defined only with its lane.
void stop_sqlite_counting_memory();

}  // namespace rowdiff::db
