#include "db/odbc/drivers.h"

#include <fmt/core.h>
#include <odbcinst.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "base/environment.h"
#include "base/strings.h"
#include "base/words.h"
#include "db/sql_text.h"
#include "rowdiff/error.h"

namespace rowdiff::db {
namespace {

constexpr Driver kStandardDriver;

// Both logs would hold the password. Protocol keeps the driver from setting savepoints of its own. A size
// above any CHAR(n) lets a column without a size be told from those. It goes over a value twice, a byte at a
// time, if that does not fit the first part.
// While the driver counts no connection, it follows CommLog=1 in Debian's odbcinst.ini and leaves a log in
// /tmp. It counts a failed attempt for good, and libpq refuses this one before it opens a socket.
constexpr Driver kPostgresql{
    .library = "psqlodbc",
    .settings =
        "CommLog=0;Debug=0;LFConversion=0;UseDeclareFetch=0;Protocol=7.4-0;MaxVarcharSize=10485761;"
        "UnknownSizes=0;Parse=0;UseServerSidePrepare=1",
    .failing_settings = "CommLog=0;Debug=0;pqopt=malformed",
    .needs_braces = ";{}+%",
    .first_part_bytes = std::size_t{640} << 10};
constexpr Driver kMariadb{.library = "maodbc",
                          .settings = "CHARSET=utf8mb4;FORWARDONLY=1",
                          .timeout_key = "CONN_TIMEOUT",
                          .tells_origins = true,
                          .cancelling = Cancelling::connection};
// The driver sets a journal mode on connecting; with a name that SQLite does not know, that changes nothing.
// It fills all the room that it is given for a value.
constexpr Driver kSqlite{.library = "sqlite3odbc",
                         .settings = "StepAPI=1;BigInt=1;NoCreat=1;NoWCHAR=1;JournalMode=unchanged",
                         .first_part_bytes = 256,
                         .name_is_in_label = true,
                         .cancelling = Cancelling::connection};
constexpr Driver kMicrosoft{.library = "msodbcsql"};
constexpr Driver kFreeTds{.library = "tdsodbc", .settings = "ClientCharset=UTF-8"};
constexpr Driver kOracle{.library = "sqora", .settings = "NUM=US;BNF=F"};
constexpr Driver kDb2{.library = "libdb2"};
constexpr Driver kVirtuoso{
    .library = "virtodbc", .wide_character_bytes = 4, .cancelling = Cancelling::crashes};

constexpr std::array kDrivers{&kPostgresql, &kMariadb, &kSqlite, &kMicrosoft,
                              &kFreeTds,    &kOracle,  &kDb2,    &kVirtuoso};

std::string ini_value(const std::string& section, const std::string& key, const char* file) {
  std::array<char, 4096> value{};
  SQLGetPrivateProfileString(section.c_str(), key.c_str(), "", value.data(), value.size(), file);
  return value.data();
}

// `name` is a section of odbcinst.ini, or the library itself.
const Driver& driver_named(const std::string& name) {
  const std::string listed_library = name.empty() ? "" : ini_value(name, "Driver", "odbcinst.ini");
  const std::string file = std::filesystem::path(listed_library.empty() ? name : listed_library).filename();
  const auto* const found = std::ranges::find_if(
      kDrivers, [&](const Driver* driver) { return file.find(driver->library) != std::string::npos; });
  return found == kDrivers.end() ? kStandardDriver : **found;
}

// Of several, the ANSI build, which converts nothing, and the newest version; nothing if it is not installed.
std::optional<std::string> installed_name(const Driver& driver) {
  std::array<char, 16384> names{};
  SQLGetInstalledDrivers(names.data(), names.size() - 2, nullptr);
  const auto merit = [](std::string_view name) { return std::pair(name.ends_with("ANSI"), name); };
  std::optional<std::string> best;
  for (const char* name = names.data(); *name != '\0'; name += std::strlen(name) + 1) {
    if (&driver_named(name) == &driver && (!best || merit(name) > merit(*best))) {
      best = name;
    }
  }
  return best;
}

class ConnectionString {
 public:
  explicit ConnectionString(const Driver& driver) : driver_(driver) {}

  const Driver& driver() const { return driver_; }
  std::optional<std::string> get(std::string_view key) const { return find_setting(settings_, key); }

  // Replaces what was set before. `value` has its braces already.
  void set_verbatim(const std::string& key, const std::string& value) {
    std::erase_if(settings_, [&](const Setting& old) { return ascii_lower(old.key) == ascii_lower(key); });
    settings_.push_back({.key = key, .value = value});
  }

  // Braces only where they are needed, since not every driver reads them.
  void set(const std::string& key, const std::string& value) {
    if (value.find_first_of(driver_.needs_braces) != std::string::npos ||
        without_outer_spaces(value) != value) {
      set_verbatim(key, "{" + replaced(value, "}", "}}") + "}");
    } else if (!value.empty()) {
      set_verbatim(key, value);
    }
  }

  std::string text() const {
    std::vector<std::string> parts;
    parts.reserve(settings_.size());
    for (const Setting& setting : settings_) {
      parts.push_back(setting.key + "=" + setting.value);
    }
    return joined(parts, ";");
  }

 private:
  const Driver& driver_;
  std::vector<Setting> settings_;
};

ConnectionString for_installed(std::initializer_list<const Driver*> choices, std::string_view remedy) {
  for (const Driver* driver : choices) {
    if (const auto name = installed_name(*driver)) {
      ConnectionString string(*driver);
      string.set("Driver", *name);
      return string;
    }
  }
  throw Error("no ODBC driver for this engine is installed", std::string(remedy));
}

ConnectionString for_odbc(const Address& address) {
  ConnectionString string(driver_named(odbc_setting(address, "Driver").value_or("")));
  for (const Setting& setting : address.settings) {
    string.set_verbatim(setting.key, setting.value);
  }
  return string;
}

ConnectionString for_sqlite(const Address& address) {
  ConnectionString string = for_installed({&kSqlite}, "install the package libsqliteodbc");
  // As a URI, since this driver reads no braces.
  std::string uri = "file://";
  for (const unsigned char c : address.database) {
    uri += std::strchr("%?#;{} ", c) == nullptr ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  string.set("Database", uri + "?mode=ro");
  string.set("Timeout", std::to_string(address.connect_seconds * 1000));
  return string;
}

// The driver's own keywords take no braces, so all goes to libpq, but for sslmode, which the driver insists
// on setting: to "disable" unless told otherwise.
ConnectionString for_postgresql(const Address& address) {
  ConnectionString string = for_installed({&kPostgresql}, "install the package odbc-postgresql");
  string.set("SSLmode", environment("PGSSLMODE").value_or("prefer"));
  std::vector<std::string> options;
  for (const Setting& setting : libpq_settings(address)) {
    if (setting.key == "sslmode") {
      string.set("SSLmode", setting.value);
    } else {
      options.push_back(
          fmt::format("{}='{}'", setting.key, replaced(replaced(setting.value, "\\", "\\\\"), "'", "\\'")));
    }
  }
  string.set_verbatim("pqopt", "{" + replaced(joined(options, " "), "}", "}}") + "}");
  return string;
}

ConnectionString for_mariadb(const Address& address) {
  ConnectionString string = for_installed({&kMariadb}, "install the package odbc-mariadb");
  string.set("SERVER", address.host.empty() ? "localhost" : address.host);
  string.set("PORT", address.port);
  string.set("TCPIP", address.port.empty() ? "" : "1");
  string.set("DATABASE", address.database);
  string.set("UID", address.user);
  string.set("USE_MYCNF", "1");
  string.set("FORCETLS", mariadb_tls(address) == Tls::optional ? "" : "1");
  string.set("SSLVERIFY", mariadb_tls(address) == Tls::verified ? "1" : "");
  string.set("SSLCA", find_setting(address.settings, "sslrootcert").value_or(""));
  for (const char* key : {"SSLCERT", "SSLKEY", "SOCKET"}) {
    string.set(key, find_setting(address.settings, key).value_or(""));
  }
  return string;
}

// The parameters of these URLs are the driver's own keywords.
ConnectionString with_parameters(ConnectionString string, const Address& address) {
  string.set("UID", address.user);
  for (const Setting& setting : address.settings) {
    string.set(setting.key, setting.value);
  }
  return string;
}

ConnectionString for_sql_server(const Address& address) {
  ConnectionString string = for_installed({&kMicrosoft, &kFreeTds},
                                          "install Microsoft's package msodbcsql18, or the package tdsodbc");
  if (&string.driver() == &kFreeTds) {
    string.set("Server", address.host);
    string.set("Port",
               address.port.empty() && address.host.find('\\') == std::string::npos ? "1433" : address.port);
  } else {
    string.set("Server", address.port.empty() ? address.host : address.host + "," + address.port);
  }
  string.set("Database", address.database);
  return with_parameters(string, address);
}

ConnectionString for_oracle(const Address& address) {
  ConnectionString string = for_installed(
      {&kOracle}, "install Oracle Instant Client with its ODBC package, and list it in odbcinst.ini");
  const bool ipv6 = address.host.find(':') != std::string::npos;
  string.set("DBQ", fmt::format("//{}:{}/{}", ipv6 ? "[" + address.host + "]" : address.host,
                                address.port.empty() ? "1521" : address.port, address.database));
  return with_parameters(string, address);
}

ConnectionString for_db2(const Address& address) {
  ConnectionString string = for_installed(
      {&kDb2}, "install IBM's Data Server Driver for ODBC and CLI, and list libdb2o in odbcinst.ini");
  string.set("Protocol", "TCPIP");
  string.set("Hostname", address.host);
  string.set("Port", address.port.empty() ? "50000" : address.port);
  string.set("Database", address.database);
  return with_parameters(string, address);
}

ConnectionString for_scheme(const Address& address) {
  switch (address.scheme) {
    case Scheme::sqlite: return for_sqlite(address);
    case Scheme::postgresql: return for_postgresql(address);
    case Scheme::mariadb: return for_mariadb(address);
    case Scheme::mssql: return for_sql_server(address);
    case Scheme::oracle: return for_oracle(address);
    case Scheme::db2: return for_db2(address);
    case Scheme::odbc: break;
  }
  return for_odbc(address);
}

}  // namespace

std::vector<std::string> installed_data_sources() {
  std::array<char, 65536> sections{};
  SQLGetPrivateProfileString(nullptr, nullptr, "", sections.data(), sections.size() - 2, "odbc.ini");
  std::vector<std::string> names;
  for (const char* name = sections.data(); *name != '\0'; name += std::strlen(name) + 1) {
    if (!ini_value(name, "Driver", "odbc.ini").empty()) {
      names.emplace_back(name);
    }
  }
  return names;
}

std::optional<std::string> odbc_setting(const Address& address, const std::string& key) {
  if (const auto value = find_setting(address.settings, key)) {
    return unbraced(*value);
  }
  const auto source = find_setting(address.settings, "DSN");
  const std::string value = source ? ini_value(unbraced(*source), key, "odbc.ini") : "";
  return value.empty() ? std::nullopt : std::optional(value);
}

OdbcTarget odbc_target(const Address& address) {
  ConnectionString string = for_scheme(address);
  const Driver& driver = string.driver();
  string.set("PWD", address.password.value_or(""));
  if (const std::string key(driver.timeout_key); !key.empty() && !odbc_setting(address, key)) {
    string.set(key, std::to_string(address.connect_seconds));
  }
  for (const Setting& setting :
       parse_address(fmt::format("odbc:{}", driver.settings), std::nullopt).settings) {
    string.set_verbatim(setting.key, setting.value);
  }
  OdbcTarget target{.driver = driver, .connection_string = string.text()};
  if (!driver.failing_settings.empty()) {
    const std::string name = string.get("Driver").value_or(odbc_setting(address, "Driver").value_or(""));
    target.failing_string = fmt::format("Driver={};{}", name, driver.failing_settings);
  }
  return target;
}

}  // namespace rowdiff::db
