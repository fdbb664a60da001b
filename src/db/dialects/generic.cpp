#include "db/dialects/generic.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"

namespace rowdiff::db {
namespace {

// Places in the results of ODBC's catalog functions.
constexpr std::size_t kCatalog = 0;
constexpr std::size_t kSchema = 1;
constexpr std::size_t kTable = 2;
constexpr std::size_t kTableType = 3;
constexpr std::size_t kKeyColumn = 3;
constexpr std::size_t kKeyPlace = 4;
constexpr std::size_t kNonUnique = 3;
constexpr std::size_t kIndexName = 5;
constexpr std::size_t kIndexColumn = 8;
constexpr std::size_t kIndexRows = 10;
constexpr std::size_t kIndexFilter = 12;

Kind kind_of(int odbc_type) {
  switch (odbc_type) {
    case SQL_BIT: return Kind::boolean;
    case SQL_TINYINT:
    case SQL_SMALLINT:
    case SQL_INTEGER:
    case SQL_BIGINT: return Kind::integer;
    case SQL_NUMERIC:
    case SQL_DECIMAL: return Kind::decimal;
    case SQL_REAL: return Kind::float32;
    case SQL_FLOAT:
    case SQL_DOUBLE: return Kind::float64;
    case SQL_CHAR:
    case SQL_WCHAR: return Kind::padded_text;
    case SQL_VARCHAR:
    case SQL_LONGVARCHAR:
    case SQL_WVARCHAR:
    case SQL_WLONGVARCHAR: return Kind::text;
    case SQL_BINARY:
    case SQL_VARBINARY:
    case SQL_LONGVARBINARY: return Kind::binary;
    case SQL_DATE:
    case SQL_TYPE_DATE: return Kind::date;
    case SQL_TIME:
    case SQL_TYPE_TIME: return Kind::time;
    case SQL_TIMESTAMP:
    case SQL_TYPE_TIMESTAMP: return Kind::timestamp;
    case SQL_GUID: return Kind::uuid;
    default: return Kind::other;
  }
}

bool is_wide(int odbc_type) {
  return odbc_type == SQL_WCHAR || odbc_type == SQL_WVARCHAR || odbc_type == SQL_WLONGVARCHAR;
}

bool is_long(int odbc_type) {
  return odbc_type == SQL_LONGVARCHAR || odbc_type == SQL_WLONGVARCHAR || odbc_type == SQL_LONGVARBINARY;
}

// Drivers answer for other catalogs too when they are given none.
void keep_current_catalog(std::vector<TextRow>& rows, const OdbcConnection& connection) {
  const std::string current = ascii_lower(connection.current_catalog());
  std::erase_if(rows, [&](const TextRow& row) {
    return !current.empty() && !row.at(kCatalog).empty() && ascii_lower(row[kCatalog]) != current;
  });
}

}  // namespace

GenericDialect::GenericDialect(OdbcConnection& connection)
    : Dialect(connection),
      odbc_(connection),
      quote_mark_(without_outer_spaces(connection.info(SQL_IDENTIFIER_QUOTE_CHAR))) {}

std::string GenericDialect::quote(std::string_view name) const {
  if (!quote_mark_.empty()) {
    return quote_mark_ == "[" ? "[" + replaced(name, "]", "]]") + "]" : enclosed(name, quote_mark_[0]);
  }
  if (ascii_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw Error(fmt::format("the driver has no way to quote the name \"{}\"", name), "use --query");
  }
  return std::string(name);
}

std::vector<CatalogEntry> GenericDialect::catalog(const std::string& /*schema*/) {
  const std::string home = ascii_lower(default_schema());
  std::vector<TextRow> rows = odbc_.tables();
  keep_current_catalog(rows, odbc_);
  std::vector<CatalogEntry> entries;
  for (const TextRow& row : rows) {
    const std::string type = ascii_lower(row.at(kTableType));
    const std::string schema = ascii_lower(row[kSchema]);
    const bool own = type.starts_with("system") || schema == "sys" || schema == "information_schema";
    entries.push_back({.table = {.schema = row[kSchema], .name = row[kTable], .view = type.ends_with("view")},
                       .unqualified = schema.empty() || schema == home,
                       .internal = own || !(type.ends_with("table") || type.ends_with("view"))});
  }
  return entries;
}

std::vector<ResultColumn> GenericDialect::table_columns(const TableEntry& table) {
  return odbc_.describe("SELECT * FROM " + qualified(table));
}

Relation GenericDialect::describe_table(const TableEntry& table) {
  Relation relation{.from = qualified(table)};
  for (const ResultColumn& result : table_columns(table)) {
    relation.columns.push_back(sql_column(result, relation.from));
  }
  if (table.view) {
    return relation;
  }
  std::vector<TextRow> key = odbc_.primary_key(table.schema, table.name);
  keep_current_catalog(key, odbc_);
  std::ranges::sort(key, {}, [](const TextRow& row) { return count_in(row.at(kKeyPlace)); });
  std::vector<IndexPart> parts;
  parts.reserve(key.size());
  for (const TextRow& row : key) {
    parts.push_back({.index = "the primary key", .column = row[kKeyColumn], .primary = true});
  }
  std::vector<TextRow> indexes = odbc_.unique_indexes(table.schema, table.name);
  keep_current_catalog(indexes, odbc_);
  for (const TextRow& row : indexes) {
    if (row.at(kIndexName).empty()) {
      relation.estimated_rows = count_in(row.at(kIndexRows));
    } else if (row[kNonUnique] == "0" && row.at(kIndexFilter).empty()) {
      parts.push_back({.index = row[kIndexName], .column = row[kIndexColumn]});
    }
  }
  assign_keys(relation, parts);
  return relation;
}

Relation GenericDialect::describe_query(const std::string& query) {
  Relation relation{.from = "(" + query + ") q", .verbatim = query};
  for (const ResultColumn& result : odbc_.describe(query)) {
    const SqlColumn& column = relation.columns.emplace_back(sql_column(result, "q"));
    if (column.value != column.reference) {
      relation.verbatim.clear();
    }
  }
  return relation;
}

SqlColumn GenericDialect::sql_column(const ResultColumn& result, const std::string& qualifier) const {
  const Kind kind = kind_of(result.odbc_type);
  SqlColumn column{.column = {.name = result.name, .kind = kind, .declared = result.type},
                   .type = result.type,
                   .nullable = result.nullable,
                   .reference = qualifier + "." + quote(result.name),
                   .wire = is_wide(result.odbc_type) ? Wire::wide : Wire::plain};
  column.value = column.reference;
  order_by(column, column.reference);
  adjust(column, result);
  column.index_order = column.column.kind == Kind::integer || column.column.kind == Kind::decimal;
  if (column.column.kind == Kind::padded_text) {
    column.column.width = result.size;
  }
  return column;
}

void GenericDialect::trust_declared_size(SqlColumn& column, const ResultColumn& result) {
  constexpr std::size_t kLongestDeclared = 8000;
  constexpr std::size_t kLongestNumberOrTime = 192;
  const Kind kind = column.column.kind;
  const bool text = kind == Kind::text || kind == Kind::padded_text || kind == Kind::other;
  if (text) {
    column.wire = Wire::wide;
  }
  if (!text && kind != Kind::binary) {
    column.max_bytes = kLongestNumberOrTime;
  } else if (kind != Kind::other && !is_long(result.odbc_type) && result.size <= kLongestDeclared) {
    column.max_bytes = result.size * (text ? 4 : 1);  // a character can take two wide ones
  }
}

void GenericDialect::order_by(SqlColumn& column, const std::string& expression) {
  column.order = column.nullable
                     ? fmt::format("CASE WHEN {} IS NULL THEN 0 ELSE 1 END, {}", column.reference, expression)
                     : expression;
}

}  // namespace rowdiff::db
