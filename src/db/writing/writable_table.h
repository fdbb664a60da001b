#pragma once

#include <optional>
#include <string>
#include <vector>

#include "db/session.h"
#include "db/writing/capacity.h"

// What a script that changes a table has to know about it. rowdiff itself never writes.
namespace rowdiff::db {

// SQL that goes around other SQL.
struct Wrapping {
  std::string before;
  std::string after;
};

struct WritableColumn {
  std::string name;  // quoted
  bool nullable = true;
  bool has_default = false;
  bool generated = false;
  bool identity_always = false;  // an insert can override it, an update cannot
  bool ticks = false;            // an update that does not set it makes it the current time
  std::string followed_by;       // a table whose foreign key changes its rows when this column changes
  Capacity capacity;

  // Set where = is missing or can hold for different texts: the column as text that compares by its bytes.
  std::string exact_text;
  // Around a literal, a wider comparison than that of `exact_text`, which an index can serve.
  std::optional<Wrapping> by_index;
  // Around a literal, the text that the column would give back. Set where only the server can tell.
  std::optional<Wrapping> round_trip;
};

struct WritableTable {
  std::vector<WritableColumn> columns;  // as in the relation
  std::string opening;                  // settings, and the start of the transaction
  std::string closing = "COMMIT;\n";
  std::string conflict_clause;  // follows INSERT and UPDATE
  // Around a condition and its LIMIT, a condition for just that many rows.
  std::optional<Wrapping> limited;
  bool keys_hold = true;    // for all rows that a statement reaches
  std::string followed_by;  // a table whose foreign key changes its rows when one of these is deleted
  // Columns in which no two rows may agree even for the moment. Unlike a key's, they may hold NULL.
  std::vector<UniqueKey> uniques;
  bool has_triggers = false;
  std::size_t max_statement_bytes = Capacity::kUnbounded;
};

// Reads the catalog. Throws Error where one transaction cannot safely change the table.
WritableTable describe_for_writing(Session& session, const TableEntry& table, const Relation& relation);

// The engines' parts of it. `writable` comes with the columns' names and nullability.
void describe_postgresql(Session& session, const Relation& relation, WritableTable& writable);
void describe_mariadb(Session& session, const TableEntry& table, const Relation& relation,
                      WritableTable& writable);
void describe_sqlite(Session& session, const TableEntry& table, const Relation& relation,
                     WritableTable& writable);

// From rows of an index's name and a column's, with those of each index together.
std::vector<UniqueKey> uniques_in(Relation relation, const std::vector<TextRow>& rows);

// The place of a column that the catalog names. Throws Error if the table has changed since it was opened.
std::size_t place_of(const Relation& relation, std::string_view name);

}  // namespace rowdiff::db
