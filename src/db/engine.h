#pragma once

#include <cstdint>
#include <string>

namespace rowdiff::db {

enum class Engine : std::uint8_t { postgresql, mariadb, sqlite, sql_server, oracle, db2, unknown };

// What writing SQL for a database takes, without its connection.
struct Syntax {
  Engine engine = Engine::unknown;
  std::string encoding;  // PostgreSQL's server_encoding
};

}  // namespace rowdiff::db
