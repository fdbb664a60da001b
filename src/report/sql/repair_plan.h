#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "db/literal.h"
#include "db/sql_source.h"
#include "db/writing/writable_table.h"
#include "report/sql/shortcut.h"
#include "row/pairing.h"

namespace rowdiff {

// A compared column, as B's table takes it.
struct RepairColumn {
  const ColumnPair& pair;
  const db::SqlColumn& sql;
  db::WritableColumn writable;
  db::ColumnLiteral literal;
  Shortcut shortcut;
};

// All that is settled about a script before the first row is read. Only the sources' sessions are not safe
// from several threads.
struct RepairPlan {
  // The pairing and the sources outlive it. `a` is null unless it is a database. Throws Error if `entry`,
  // which `b` reads, is no table that a script can change.
  RepairPlan(const Pairing& compared, SqlSource* a, SqlSource& b, const TableEntry& entry);

  const db::Relation& relation() const { return sources[1]->relation(); }

  const Pairing& pairing;
  std::array<SqlSource*, 2> sources;
  db::WritableTable table;
  db::ColumnLiteral text;             // for text that is compared with an expression
  std::vector<RepairColumn> columns;  // as in the pairing

  // Places in `columns` of a unique key of B's that is compared whole; the one among the key columns, if any
  // is.
  std::vector<std::size_t> unique_key;
  bool key_is_unique = false;  // B takes no two rows whose keys pair
  // The places of each unique index that is compared whole and that an update can change.
  std::vector<std::vector<std::size_t>> changing_uniques;

  std::string insert;                   // up to the first row
  std::optional<Error> insert_refusal;  // why no row can be inserted

  // By side, literals for the key, where a row that seems missing may only lie outside the filter and an
  // index can tell.
  std::array<std::vector<db::ColumnLiteral>, 2> filtered_keys;
};

// The Error that takes the place of a script.
Error refusal(const std::string& reason, const std::string& hint = {});

}  // namespace rowdiff
