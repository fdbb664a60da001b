#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff::db {

enum class Scheme : std::uint8_t { odbc, sqlite, postgresql, mariadb, mssql, oracle, db2 };

struct Setting {
  std::string key;
  std::string value;
};

// The value of the first setting with this key, in any letter case.
std::optional<std::string> find_setting(const std::vector<Setting>& settings, std::string_view key);

// A database source, taken apart.
struct Address {
  Scheme scheme = Scheme::odbc;
  std::string name;  // for people, without secrets
  std::string host;
  std::string port;
  std::string database;  // for SQLite, the absolute path
  std::string user;
  std::optional<std::string> password;
  bool for_scripts = false;  // a SQLite file is opened for writing
  // A URL's other parameters, or all that an `odbc:` string says, with braces where it has them.
  std::vector<Setting> settings;
  unsigned connect_seconds = 15;     // zero waits for ever
  std::vector<std::string> secrets;  // in each spelling that a driver might repeat
};

// Its errors never repeat the source, since nobody can tell which part of a malformed one is the password.
Address parse_address(std::string_view source, const std::optional<std::string>& password);

// A value of a connection string without its braces.
std::string unbraced(std::string_view value);

// What a `mariadb:` URL's `sslmode` asks for.
enum class Tls : std::uint8_t { optional, required, verified };
Tls mariadb_tls(const Address& address);

// A `postgresql:` URL as libpq's keywords, without password and time-out.
std::vector<Setting> libpq_settings(const Address& address);

}  // namespace rowdiff::db

namespace rowdiff {

// The settings of a database source that `without_secrets` leaves out, and that no ROWDIFF_PASSWORD gives
// back.
std::vector<std::string> secrets_beside_password(const std::string& source);

}  // namespace rowdiff
