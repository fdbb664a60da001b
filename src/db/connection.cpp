#include "db/connection.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"

namespace rowdiff::db {
namespace {

std::string one_line(std::string_view message) {
  std::string line;
  for (const char c : message) {
    if (static_cast<unsigned char>(c) > ' ') {
      line += c;
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return std::string(without_outer_spaces(line));
}

std::string remedy(std::string_view sqlstate, std::string_view message) {
  const bool connecting = sqlstate.starts_with("08");
  if (sqlstate.starts_with("28") || (connecting && message.find("password") != std::string_view::npos)) {
    return "check the user name, and give the password in ROWDIFF_PASSWORD";
  }
  if (connecting) {
    return "check the host, port and database name, and that the server is running";
  }
  if (sqlstate == "IM002") {
    return "odbcinst -q -s lists the data sources, and odbcinst -q -d the drivers";
  }
  if (sqlstate == "07002") {
    return "ODBC takes ? for a parameter; write the SQL without it";
  }
  if (sqlstate == "25006") {
    return "rowdiff only reads";
  }
  return "";
}

}  // namespace

void throw_sql_error(std::string_view sqlstate, std::string_view message, std::string_view column) {
  const std::string place = column.empty() ? "" : fmt::format("column \"{}\": ", column);
  throw Error(fmt::format("{}{} (SQLSTATE {})", place, one_line(message), sqlstate),
              remedy(sqlstate, message));
}

void check_column_count(const Select& select, std::size_t columns) {
  const std::size_t expected =
      std::ranges::count_if(select.fields, [](const Field& field) { return field.wire != Wire::absent; });
  if (columns != expected) {
    throw Error(
        fmt::format("the result has {}, but was described with {}", counted(columns, "column"), expected));
  }
}

}  // namespace rowdiff::db
