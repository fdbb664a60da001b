#pragma once

#include <memory>
#include <stop_token>

#include "db/address.h"
#include "db/dialect.h"

namespace rowdiff::db {

// A connection, set up, and the dialect that speaks over it.
struct Session {
  std::unique_ptr<Connection> connection;
  std::unique_ptr<Dialect> dialect;
  std::uint64_t bytes_read = 0;  // of rows, in all the passes that it has led
};

// Opens sessions with one database.
struct Connector {
  Address address;
  Messenger messenger;
  bool odbc_only = false;
  unsigned max_connections = 1;
  std::stop_token stop;  // from outside; every session gives up its statement then

  Session connect() const;
  // Gives it a new dialect, which sets it up for reading.
  void set_up(Session& session) const;
};

}  // namespace rowdiff::db
