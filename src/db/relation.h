#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "db/connection.h"

namespace rowdiff::db {

// A column, and the SQL that reads it.
struct SqlColumn {
  Column column;
  std::string type;        // the engine's name for it, without sizes
  std::string sized_type;  // with them, where the dialect knows: "numeric(12,2)"
  std::string collation;   // where the dialect needs it
  bool nullable = true;

  std::string reference;  // its quoted name, qualified
  std::string value;      // an expression that delivers it without loss
  Wire wire = Wire::plain;
  std::size_t max_bytes = 0;  // as in Field

  std::string order;         // for ORDER BY: our key order, as nearly as the engine can
  bool index_order = false;  // an index on it has our order

  Field field() const {
    return {.name = column.name, .kind = column.kind, .wire = wire, .max_bytes = max_bytes};
  }
};

// A primary key, or a unique index on NOT NULL columns.
struct UniqueKey {
  std::string index;
  std::vector<std::size_t> columns;
  bool ordered = true;  // its index has the whole values, ascending
};

// The rows of a table or query.
struct Relation {
  std::string name;   // for people
  std::string from;   // what follows FROM
  std::string where;  // the user's filter; may be empty
  // A query that is best run as it was written, since not all can stand inside another.
  std::string verbatim;
  std::vector<SqlColumn> columns;
  std::vector<UniqueKey> keys;  // the best first
  std::optional<std::uint64_t> estimated_rows;

  void add_filter(const std::string& condition) {
    where = where.empty() ? condition : "(" + where + ") AND (" + condition + ")";
  }
};

// What one statement, or one series of pages, is to read.
struct Scan {
  const Relation& relation;
  std::vector<bool> wanted;        // per column; at least one is set
  std::vector<std::size_t> order;  // the columns to sort by, if any
  std::string condition;           // besides the user's filter; may be empty
  std::size_t batch_bytes = 0;
  std::uint64_t expected_rows = 0;  // where a Split has made it small enough to be read at once

  // One per column.
  std::vector<Field> fields() const;
  // Of the wanted columns.
  std::vector<std::string> values() const;
  // From " FROM" on.
  std::string clauses() const;
  // " WHERE ...", or nothing.
  std::string where_clause() const;
  Select select() const;
};

// The first key whose index starts with `columns` and has them in our order, or null.
const UniqueKey* index_in_order(const Relation& relation, const std::vector<std::size_t>& columns);

// One column of a unique index, as a catalog lists it.
struct IndexPart {
  std::string index;
  std::string column;
  bool primary = false;
  bool ordered = true;
};

// Gives the relation its keys. The parts of each index are together and in order.
void assign_keys(Relation& relation, const std::vector<IndexPart>& parts);

}  // namespace rowdiff::db
