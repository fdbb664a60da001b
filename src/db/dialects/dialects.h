#pragma once

#include <memory>

#include "db/address.h"
#include "db/dialect.h"

namespace rowdiff::db {

std::unique_ptr<Dialect> postgresql_dialect(Connection& connection);
std::unique_ptr<Dialect> mariadb_dialect(Connection& connection, Tls tls);
std::unique_ptr<Dialect> sqlite_dialect(Connection& connection);

// These build on the generic dialect.
std::unique_ptr<Dialect> sql_server_dialect(OdbcConnection& connection);
std::unique_ptr<Dialect> oracle_dialect(OdbcConnection& connection);
std::unique_ptr<Dialect> db2_dialect(OdbcConnection& connection);

}  // namespace rowdiff::db
