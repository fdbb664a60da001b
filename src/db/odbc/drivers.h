#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "db/address.h"

// What a driver needs, as opposed to what its engine needs.
namespace rowdiff::db {

// What SQLCancel does when another thread calls it.
enum class Cancelling : std::uint8_t {
  statement,
  connection,  // it stops whatever runs, but also closes the statement that it is given, even one in use
  crashes,
};

// The defaults suit a driver that keeps to the standard.
struct Driver {
  std::string_view library;               // part of its file's name
  std::string_view settings;              // that replace the user's, since others lose data or leak it
  std::string_view failing_settings;      // for an attempt that has to fail, before the first that counts
  std::string_view timeout_key;           // where it ignores SQL_ATTR_LOGIN_TIMEOUT
  std::string_view needs_braces = ";{}";  // in a value
  std::size_t wide_character_bytes = 2;   // UTF-16 or UTF-32
  std::size_t first_part_bytes = 4096;    // asked for of a value whose size is not known
  bool name_is_in_label = false;          // it cuts a column's name at the last dot
  bool tells_origins = false;             // others can crash when asked
  Cancelling cancelling = Cancelling::statement;
};

struct OdbcTarget {
  Driver driver;
  std::string connection_string;
  std::string failing_string;  // empty unless the driver has `failing_settings`
};

// Throws Error if a URL's engine has no installed driver.
OdbcTarget odbc_target(const Address& address);

// The names of the user's and the system's DSNs.
std::vector<std::string> installed_data_sources();

// The value that an `odbc:` source gives a keyword, itself or through its DSN.
std::optional<std::string> odbc_setting(const Address& address, const std::string& key);

}  // namespace rowdiff::db
