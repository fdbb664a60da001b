#include "db/writing/writable_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace rowdiff::db {

WritableTable describe_for_writing(Session& session, const TableEntry& table, const Relation& relation) {
  if (table.view) {
    throw Error("it is a view", "compare the table that holds its rows");
  }
  const Engine engine = session.dialect->syntax().engine;
  WritableTable writable;
  std::string names = relation.from;
  for (const SqlColumn& column : relation.columns) {
    writable.columns.push_back(
        {.name = session.dialect->quote(column.column.name), .nullable = column.nullable});
    names += column.column.name;
  }
  if (engine != Engine::postgresql && names.find("\r\n") != std::string::npos) {
    throw Error("a name has a CR LF in it, which the engine's client would not pass on");
  }
  switch (engine) {
    case Engine::postgresql: describe_postgresql(session, relation, writable); break;
    case Engine::mariadb: describe_mariadb(session, table, relation, writable); break;
    case Engine::sqlite: describe_sqlite(session, table, relation, writable); break;
    default:
      throw Error(
          "scripts are written for PostgreSQL, MariaDB, MySQL and SQLite only, since standard SQL can "
          "neither match text whatever its collation nor keep another engine's client from committing half a "
          "script",
          "load the differences from --format jsonl with that engine's own tools");
  }
  return writable;
}

std::vector<UniqueKey> uniques_in(Relation relation, const std::vector<TextRow>& rows) {
  std::vector<IndexPart> parts;
  parts.reserve(rows.size());
  for (const TextRow& row : rows) {
    parts.push_back({.index = row[0], .column = row[1], .primary = true});  // so that it may be nullable
  }
  relation.keys.clear();
  assign_keys(relation, parts);
  return relation.keys;
}

std::size_t place_of(const Relation& relation, std::string_view name) {
  const auto found = std::ranges::find(relation.columns, name,
                                       [](const SqlColumn& one) -> auto& { return one.column.name; });
  if (found == relation.columns.end()) {
    throw Error(fmt::format("its column \"{}\" is new, or hidden from this user", name));
  }
  return found - relation.columns.begin();
}

}  // namespace rowdiff::db
