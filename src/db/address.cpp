#include "db/address.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>
#include <filesystem>

#include "base/file.h"
#include "base/strings.h"
#include "base/words.h"
#include "db/database.h"
#include "db/sql_text.h"
#include "rowdiff/error.h"

namespace rowdiff::db {
namespace {

constexpr std::string_view kOdbc = "odbc:";
constexpr std::string_view kSqliteScheme = "sqlite:";

constexpr std::array<std::pair<std::string_view, Scheme>, 7> kSchemes{{{"postgresql", Scheme::postgresql},
                                                                       {"postgres", Scheme::postgresql},
                                                                       {"mariadb", Scheme::mariadb},
                                                                       {"mysql", Scheme::mariadb},
                                                                       {"mssql", Scheme::mssql},
                                                                       {"oracle", Scheme::oracle},
                                                                       {"db2", Scheme::db2}}};

// The settings that say where a connection string leads. No other is ever shown.
constexpr std::array<std::string_view, 11> kShownKeys{
    "dsn", "driver", "server", "servername", "host", "hostname", "port", "dbq", "database", "uid", "filedsn"};
constexpr std::array<std::string_view, 9> kSecretWords{
    "pwd", "password", "passphrase", "secret", "token", "apikey", "api_key", "accesskey", "accountkey"};
constexpr std::array<std::string_view, 5> kMariadbKeys{"sslmode", "sslrootcert", "sslcert", "sslkey",
                                                       "socket"};

bool is_secret(std::string_view key) {
  const std::string lower = ascii_lower(key);
  return std::ranges::any_of(kSecretWords, [&](auto word) { return lower.find(word) != std::string::npos; });
}

// Its value may also have swallowed a password for want of a semicolon, or be Oracle's user/password@service.
bool holds_secret(const Setting& setting) {
  const std::size_t sign = setting.value.rfind('=');
  return is_secret(setting.key) || (sign != std::string::npos && is_secret(setting.value.substr(0, sign))) ||
         (ascii_lower(setting.key) == "dbq" && matches_pattern("*/*@*", setting.value) &&
          !setting.value.starts_with('/'));
}

void add_secret(Address& address, const std::string& secret) {
  address.secrets.push_back(replaced(secret, "}", "}}"));
  address.secrets.push_back(secret);
}

[[noreturn]] void throw_malformed_url() {
  throw Error("the database URL is malformed",
              "write SCHEME://USER@HOST:PORT/DATABASE, with any of @ / ? # % in a part percent-encoded "
              "(@ is %40); a password can go in ROWDIFF_PASSWORD instead");
}

// Where the value that starts at `start` ends: at its closing brace if it has an opening one, else at `;`.
std::size_t value_end(std::string_view text, std::size_t start) {
  if (!text.substr(start).starts_with('{')) {
    return std::min(text.find(';', start), text.size());
  }
  for (std::size_t at = start; (at = text.find('}', at)) != std::string_view::npos; at += 2) {
    if (!text.substr(at).starts_with("}}")) {
      return at + 1;
    }
  }
  throw Error("the ODBC connection string has a { that is not closed", "inside braces, write } twice");
}

Address parse_connection_string(std::string_view text) {
  Address address{.scheme = Scheme::odbc};
  std::vector<std::string> shown;
  for (std::size_t at = 0; (at = text.find_first_not_of("; ", at)) != std::string_view::npos;) {
    const std::size_t equals = text.find_first_of("=;", at);
    if (equals == std::string_view::npos || text[equals] != '=') {
      throw Error("the ODBC connection string has a part without =",
                  "write odbc:DSN=name;UID=user, and put a value that holds ; in braces");
    }
    const std::size_t start = std::min(text.find_first_not_of(' ', equals + 1), text.size());
    const std::size_t end = value_end(text, start);
    const Setting& setting = address.settings.emplace_back(
        Setting{.key = std::string(without_outer_spaces(text.substr(at, equals - at))),
                .value = std::string(text.substr(start, end - start))});
    if (is_secret(setting.key)) {
      add_secret(address, unbraced(setting.value));
    }
    // A value with = in it has probably swallowed the next setting, for want of a semicolon.
    if (std::ranges::count(kShownKeys, ascii_lower(setting.key)) != 0 &&
        setting.value.find_first_of("=@") == std::string::npos) {
      shown.push_back(setting.key + "=" + setting.value);
    }
    at = end;
  }
  address.name = std::string(kOdbc) + joined(shown, ";");
  return address;
}

Address parse_sqlite(std::string_view source) {
  std::string_view path = source.substr(kSqliteScheme.size());
  if (path.starts_with("//")) {
    path.remove_prefix(2);
  }
  if (path.empty()) {
    throw Error("sqlite: names no file", "write sqlite:PATH");
  }
  return {.scheme = Scheme::sqlite, .name = std::string(source), .database = std::filesystem::absolute(path)};
}

// People type spaces and letters beyond ASCII as they are.
std::string strict_url(std::string_view source) {
  std::string url;
  for (const char c : source) {
    const auto byte = static_cast<unsigned char>(c);
    const bool unsafe =
        byte <= ' ' || byte >= 0x7f || std::string_view("\"<>\\^`{|}").find(c) != std::string::npos;
    url += unsafe ? fmt::format("%{:02X}", byte) : std::string(1, c);
  }
  return url;
}

// Whether part of a password would pass for the host, port or path: it holds one of @ / ?, or lacks its @.
bool password_leaks(std::string_view after_scheme) {
  const std::string_view authority = after_scheme.substr(0, after_scheme.find_first_of("/?"));
  const std::size_t host = authority.find('@') + 1;
  const std::size_t colon = authority.find(':', std::max(host, authority.rfind(']') + 1));
  return after_scheme.find('@', host) != std::string_view::npos ||
         (colon != std::string_view::npos && !count_in(authority.substr(colon + 1)));
}

void take_parameter(Address& address, Setting parameter) {
  const std::string key = ascii_lower(parameter.key);
  if (key.empty() || key.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_- ") != std::string::npos) {
    throw_malformed_url();
  }
  if (key == "password" || key == "pwd") {
    address.password = parameter.value;
  } else if (key == "user") {
    address.user = parameter.value;
  } else if (key == "connect_timeout") {
    if (!parse_whole(parameter.value, address.connect_seconds)) {
      throw Error("the URL's connect_timeout is not a number of seconds");
    }
  } else if (address.scheme == Scheme::mariadb && std::ranges::count(kMariadbKeys, key) == 0) {
    throw Error(
        "the URL has a parameter that MariaDB URLs do not take",
        "they take sslmode, sslrootcert, sslcert, sslkey, socket and connect_timeout; for more, use an "
        "odbc: source");
  } else if (key == "sslmode" && address.scheme != Scheme::mariadb && address.scheme != Scheme::postgresql) {
    throw Error("this engine has no sslmode", "use its ODBC driver's own keyword, such as Encrypt=yes");
  } else {
    address.settings.push_back(std::move(parameter));
  }
}

Address parse_url(std::string_view source) {
  const std::size_t mark = source.find("://");
  if (mark == std::string_view::npos) {
    throw Error("the source looks like an ODBC connection string", "put odbc: before it");
  }
  const std::string scheme = ascii_lower(source.substr(0, mark));
  const auto* const known = std::ranges::find(kSchemes, scheme, &std::pair<std::string_view, Scheme>::first);
  if (known == kSchemes.end()) {
    throw Error(
        "the URL's scheme is unknown",
        "use postgresql, mariadb, mysql, mssql, oracle or db2, or write sqlite:PATH or odbc:SETTINGS");
  }
  const std::string text = strict_url(source);
  const auto url = boost::urls::parse_uri(text);
  if (!url || url->has_fragment() || password_leaks(std::string_view(text).substr(mark + 3))) {
    throw_malformed_url();
  }
  const std::string path = url->path();
  Address address{.scheme = known->second,
                  .host = url->host_address(),
                  .port = std::string(url->port()),
                  .database = path.substr(path.empty() ? 0 : 1),
                  .user = url->user()};
  if (url->has_password()) {
    address.password = url->password();
    address.secrets.emplace_back(url->encoded_password());
  }
  for (const auto& parameter : url->encoded_params()) {
    const std::string value = parameter.value.decode();
    if (is_secret(std::string_view(parameter.key))) {
      add_secret(address, value);
    }
    if (!parameter.key.empty() || parameter.has_value) {
      take_parameter(address, {.key = parameter.key.decode(), .value = value});
    }
  }
  // JDBC puts its settings, password and all, after a semicolon.
  if (address.host.find_first_of(";=") != std::string::npos || path.find('=') != std::string::npos) {
    throw_malformed_url();
  }
  address.name = fmt::format("{}://{}{}{}{}", scheme, address.user, address.user.empty() ? "" : "@",
                             std::string_view(url->encoded_host_and_port()), path);
  return address;
}

}  // namespace

std::optional<std::string> find_setting(const std::vector<Setting>& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, ascii_lower(key),
                                       [](const Setting& setting) { return ascii_lower(setting.key); });
  return found == settings.end() ? std::nullopt : std::optional(found->value);
}

std::string unbraced(std::string_view value) {
  return value.starts_with('{') ? replaced(value.substr(1, value.size() - 2), "}}", "}") : std::string(value);
}

Address parse_address(std::string_view source, const std::optional<std::string>& password) {
  const std::string lower = ascii_lower(source);
  if (lower.starts_with(kSqliteScheme)) {
    return parse_sqlite(source);
  }
  Address address =
      lower.starts_with(kOdbc) ? parse_connection_string(source.substr(kOdbc.size())) : parse_url(source);
  if (!address.password && !find_setting(address.settings, "PWD") &&
      !find_setting(address.settings, "Password")) {
    address.password = password;
  }
  add_secret(address, address.password.value_or(""));
  std::erase(address.secrets, "");
  return address;
}

Tls mariadb_tls(const Address& address) {
  const std::string mode = address.scheme == Scheme::mariadb
                               ? ascii_lower(find_setting(address.settings, "sslmode").value_or("disable"))
                               : "disable";
  if (mode == "disable") {
    return Tls::optional;
  }
  if (mode == "require") {
    return Tls::required;
  }
  if (mode == "verify-ca" || mode == "verify-full") {
    return Tls::verified;
  }
  throw Error("the URL's sslmode is unknown", "use disable, require or verify-full");
}

std::vector<Setting> libpq_settings(const Address& address) {
  std::vector<Setting> settings{{.key = "host", .value = address.host},
                                {.key = "port", .value = address.port},
                                {.key = "dbname", .value = address.database},
                                {.key = "user", .value = address.user},
                                {.key = "fallback_application_name", .value = "rowdiff"}};
  std::erase_if(settings, [](const Setting& setting) { return setting.value.empty(); });
  settings.insert(settings.end(), address.settings.begin(), address.settings.end());
  return settings;
}

}  // namespace rowdiff::db

namespace rowdiff {

std::string without_secrets(const std::string& source) {
  if (!names_database(source)) {
    std::error_code ignored;
    return std::filesystem::exists(source, ignored) ? source : without_login(source);
  }
  const db::Address address = db::parse_address(source, std::nullopt);
  if (address.scheme == db::Scheme::sqlite) {
    return source;
  }
  if (address.scheme == db::Scheme::odbc) {
    std::vector<std::string> parts;
    for (const db::Setting& setting : address.settings) {
      if (!db::holds_secret(setting)) {
        parts.push_back(setting.key + "=" + setting.value);
      }
    }
    return std::string(db::kOdbc) + joined(parts, ";");
  }
  boost::urls::url url(db::strict_url(source));
  url.remove_password();
  for (auto parameter = url.params().begin(); parameter != url.params().end();) {
    parameter = db::is_secret((*parameter).key) ? url.params().erase(parameter) : std::next(parameter);
  }
  return {url.data(), url.size()};
}

std::vector<std::string> secrets_beside_password(const std::string& source) {
  const db::Address address = db::parse_address(source, std::nullopt);
  std::vector<std::string> keys;
  for (const db::Setting& setting : address.settings) {
    const std::string key = ascii_lower(setting.key);
    const bool secret = address.scheme == db::Scheme::odbc ? db::holds_secret(setting) : db::is_secret(key);
    if (secret && key != "pwd" && key != "password") {
      keys.push_back(setting.key);
    }
  }
  return keys;
}

bool names_database(std::string_view source) {
  // What only resembles a source counts too: the error about a missing file would repeat its password.
  const std::string lower = ascii_lower(source);
  const std::size_t mark = lower.find("://");
  return lower.starts_with(db::kOdbc) || lower.starts_with(db::kSqliteScheme) ||
         (mark != std::string::npos && lower.find('/') == mark + 1) || matches_pattern("*;*pwd=*", lower) ||
         matches_pattern("*;*password=*", lower);
}

}  // namespace rowdiff
