#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "db/sql_text.h"
#include "db/writing/writable_table.h"

namespace rowdiff::db {
namespace {

std::optional<Tag> strict_class(const std::string& declared) {
  const std::string type = ascii_lower(declared);
  if (type == "any") {
    return std::nullopt;
  }
  if (type.starts_with("int")) {
    return Tag::integer;
  }
  if (type == "text") {
    return Tag::plain;
  }
  return type == "real" ? Tag::real : Tag::blob;
}

// Names in a definition need not be spelled in the same case.
std::optional<std::size_t> caseless_place(const Relation& relation, const std::string& name) {
  const auto found = std::ranges::find(relation.columns, ascii_lower(name),
                                       [](const SqlColumn& one) { return ascii_lower(one.column.name); });
  return found == relation.columns.end() ? std::nullopt : std::optional(found - relation.columns.begin());
}

// A column can take any of its names. Empty if all are taken.
std::string row_id_of(const Relation& relation) {
  for (const char* const name : {"rowid", "_rowid_", "oid"}) {
    if (!caseless_place(relation, name)) {
      return name;
    }
  }
  return {};
}

// Without a list of columns, a foreign key refers to the primary key.
void describe_references(Connection& connection, const std::string& name, const Relation& relation,
                         WritableTable& writable) {
  const auto acts = [](const std::string& rule) { return rule == "CASCADE" || rule.starts_with("SET"); };
  for (const TextRow& row :
       connection.execute(fmt::format("SELECT m.name, f.on_delete, f.on_update, coalesce(f.[to], (SELECT "
                                      "name FROM pragma_table_xinfo({0}) WHERE pk = f.seq + 1)) FROM "
                                      "sqlite_master m, pragma_foreign_key_list(m.name) f WHERE m.type = "
                                      "'table' AND f.[table] = {0} COLLATE NOCASE ORDER BY 1 DESC",
                                      name))) {
    if (acts(row[1])) {
      writable.followed_by = row[0];
    }
    if (const std::optional<std::size_t> place = caseless_place(relation, row[3]); place && acts(row[2])) {
      writable.columns[*place].followed_by = row[0];
    }
  }
}

// No pragma tells a column's collation, so any column may have one if the definitions have the word.
void describe_comparisons(Session& session, const std::string& name, const Relation& relation,
                          WritableTable& writable) {
  for (WritableColumn& column : writable.columns) {
    column.exact_text = column.name + " COLLATE BINARY";
  }
  for (const TextRow& row : session.connection->execute(fmt::format(
           "SELECT c.name, c.coll FROM pragma_index_list({}) i, pragma_index_xinfo(i.name) c WHERE "
           "c.key AND c.cid >= 0 AND c.coll <> 'BINARY' COLLATE NOCASE ORDER BY i.[unique]",
           name))) {
    WritableColumn& column = writable.columns[place_of(relation, row[0])];
    column.by_index = {.before =
                           fmt::format("{} COLLATE {} = ", column.name, session.dialect->quote(row[1]))};
  }
}

}  // namespace

void describe_sqlite(Session& session, const TableEntry& table, const Relation& relation,
                     WritableTable& writable) {
  Connection& connection = *session.connection;
  const std::string name = enclosed(table.name, '\'');
  const TextRow facts =
      connection
          .execute(
              fmt::format("SELECT l.type, l.wr, l.strict, (SELECT count(*) FROM pragma_index_list({0}) WHERE "
                          "origin = 'pk'), coalesce(max(m.sql LIKE '%collate%'), 0), max(m.type = 'table' "
                          "AND m.sql LIKE '%conflict%'), max(m.type = 'trigger') FROM pragma_table_list({0}) "
                          "l LEFT JOIN sqlite_master m ON m.tbl_name = {0} COLLATE NOCASE",
                          name))
          .at(0);
  if (facts[0] != "table") {
    throw Error("it is a virtual table, or part of one", "compare the table that holds its rows");
  }
  const bool has_row_ids = facts[1] == "0";
  const bool key_is_row_id = has_row_ids && facts[3] == "0";

  std::vector<std::string> key;
  for (const TextRow& row : connection.execute(fmt::format(
           "SELECT name, type, dflt_value IS NOT NULL, hidden, pk FROM pragma_table_xinfo({})", name))) {
    WritableColumn& column = writable.columns[place_of(relation, row[0])];
    column.has_default = row[2] == "1";
    column.generated = row[3] != "0";
    if (facts[2] == "1") {
      column.capacity.storage_class = strict_class(row[1]);
    }
    if (row[4] != "0") {
      key.push_back(column.name);
    }
    if (row[4] != "0" && key_is_row_id) {
      column.capacity.storage_class = Tag::integer;
      column.nullable = false;  // NULL would become a new number
      column.has_default = true;
    }
  }
  if (facts[4] == "1") {
    describe_comparisons(session, name, relation, writable);
  }
  writable.uniques = uniques_in(
      relation,
      connection.execute(fmt::format(
          "SELECT i.name, c.name FROM pragma_index_list({0}) i, pragma_index_info(i.name) c WHERE i.[unique] "
          "AND NOT i.partial UNION ALL SELECT '', name FROM pragma_table_xinfo({0}) WHERE pk ORDER BY 1",
          name)));
  describe_references(connection, name, relation, writable);
  // ON CONFLICT REPLACE would remove other rows, and IGNORE would drop ours.
  writable.conflict_clause = facts[5] == "1" ? " OR ABORT" : "";
  writable.has_triggers = facts[6] == "1";

  writable.opening =
      "-- The sqlite3 shell carries on after an error, unless it is run with -bail.\n"
      "PRAGMA foreign_keys = ON;\n"
      "BEGIN;\n"
      "PRAGMA defer_foreign_keys = ON;\n";
  if (const std::string id = has_row_ids ? row_id_of(relation) : joined(key, ", "); !id.empty()) {
    writable.limited = {.before = fmt::format("({0}) IN (SELECT {0} FROM {1} WHERE ", id, relation.from),
                        .after = ")"};
  }
}

}  // namespace rowdiff::db
