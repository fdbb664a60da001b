#include "db/session.h"

#include <filesystem>

#include "base/words.h"
#include "db/dialects/dialects.h"
#include "db/dialects/generic.h"
#include "db/lanes/lanes.h"

namespace rowdiff::db {
namespace {

// Null where the scheme has no lane in this build.
std::unique_ptr<Connection> open_lane([[maybe_unused]] const Address& address,
                                      [[maybe_unused]] const Messenger& messenger) {
  if constexpr (kHasLibpqLane) {
    if (address.scheme == Scheme::postgresql) {
      return open_libpq_lane(address, messenger);
    }
  }
  if constexpr (kHasMariadbLane) {
    if (address.scheme == Scheme::mariadb) {
      return open_mariadb_lane(address, messenger);
    }
  }
  if constexpr (kHasSqliteLane) {
    if (address.scheme == Scheme::sqlite) {
      return open_sqlite_lane(address, messenger);
    }
  }
  return nullptr;
}

// `odbc` for an engine that has no dialect of its own.
Scheme engine_behind(const OdbcConnection& connection) {
  const std::string name = ascii_lower(connection.info(SQL_DBMS_NAME));
  for (const auto& [pattern, scheme] : {std::pair{"postgresql", Scheme::postgresql},
                                        {"mariadb", Scheme::mariadb},
                                        {"mysql", Scheme::mariadb},
                                        {"sqlite", Scheme::sqlite},
                                        {"microsoft sql server", Scheme::mssql},
                                        {"oracle", Scheme::oracle},
                                        {"db2*", Scheme::db2}}) {
    if (matches_pattern(pattern, name)) {
      return scheme;
    }
  }
  return Scheme::odbc;
}

std::unique_ptr<Dialect> dialect_for(Connection& connection, const Address& address) {
  OdbcConnection* const odbc = connection.odbc();
  switch (address.scheme == Scheme::odbc ? engine_behind(*odbc) : address.scheme) {
    case Scheme::sqlite: return sqlite_dialect(connection);
    case Scheme::postgresql: return postgresql_dialect(connection);
    case Scheme::mariadb: return mariadb_dialect(connection, mariadb_tls(address));
    case Scheme::mssql: return sql_server_dialect(*odbc);
    case Scheme::oracle: return oracle_dialect(*odbc);
    case Scheme::db2: return db2_dialect(*odbc);
    case Scheme::odbc: break;
  }
  return std::make_unique<GenericDialect>(*odbc);
}

}  // namespace

Session Connector::connect() const {
  if (std::error_code failure;
      address.scheme == Scheme::sqlite && !std::filesystem::is_regular_file(address.database, failure)) {
    throw Error(failure ? failure.message() : "this is not a file",
                "sqlite: takes the path of an existing database");
  }
  Session session{.connection = odbc_only ? nullptr : open_lane(address, messenger)};
  if (!session.connection) {
    session.connection = std::make_unique<OdbcConnection>(address, messenger);
  }
  messenger.detail(address.name + (session.connection->odbc() == nullptr ? ": connected through its bulk lane"
                                                                         : ": connected through ODBC"));
  set_up(session);
  return session;
}

void Connector::set_up(Session& session) const {
  session.dialect = dialect_for(*session.connection, address);
}

}  // namespace rowdiff::db
