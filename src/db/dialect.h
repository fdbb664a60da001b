#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/database.h"
#include "db/engine.h"
#include "db/relation.h"

namespace rowdiff::db {

struct CatalogEntry {
  TableEntry table;
  bool unqualified = false;  // its name alone reaches it
  bool internal = false;     // the engine's own, or a partition: found by name, but not listed
};

// Key ranges that together hold every row once, in order, and the snapshot to read them in.
struct Split {
  std::string snapshot;
  std::vector<std::string> conditions;
  std::uint64_t expected_rows = 0;  // for the Scan of each
};

// The SQL of one engine, spoken over one connection. Its constructor sets up the session.
class Dialect {
 public:
  explicit Dialect(Connection& connection) : connection_(connection) {}
  Dialect(const Dialect&) = delete;
  Dialect& operator=(const Dialect&) = delete;
  virtual ~Dialect() = default;

  virtual std::string quote(std::string_view name) const { return enclosed(name, '"'); }
  virtual Lexicon lexicon() const = 0;
  virtual Syntax syntax() const { return {}; }
  virtual bool stores_empty_as_null() const { return false; }

  // Holds at least the tables of the schemas that `schema` names in any letter case; if it is empty, all that
  // the source stands for.
  virtual std::vector<CatalogEntry> catalog(const std::string& schema) = 0;
  // At least those of its entries that have exactly this name, or none where finding those is no quicker.
  virtual std::vector<CatalogEntry> entries_named(const std::string& /*schema*/,
                                                  const std::string& /*name*/) {
    return {};
  }
  virtual Relation describe_table(const TableEntry& table) = 0;
  // Does not run the query.
  virtual Relation describe_query(const std::string& query) = 0;

  // Statements may write from now on, and each is committed.
  virtual void allow_writes() = 0;

  // A read-only snapshot, as far as the engine has them.
  virtual void begin() = 0;
  virtual void roll_back() { connection_.execute("ROLLBACK"); }

  // For the rest of the snapshot, a range of an index is read through that index.
  virtual void keep_to_indexes() {}

  // Around each pass. A pass that failed or was cancelled leaves the snapshot fit for another.
  virtual void start_pass() {}
  virtual void end_pass() {}
  virtual std::unique_ptr<Cursor> read(const Scan& scan) { return connection_.open(scan.select()); }

  // Ranges of about `range_bytes`, if reading them over several connections can pay. Asked before the pass.
  virtual std::optional<Split> split(const Scan& /*scan*/, std::size_t /*range_bytes*/) {
    return std::nullopt;
  }
  // In place of `begin`, on the other connections.
  virtual void join(const Split& /*split*/) {}

 protected:
  Connection& connection() const { return connection_; }

  std::string qualified(const TableEntry& table) const {
    return (table.schema.empty() ? "" : quote(table.schema) + ".") + quote(table.name);
  }

  // Quoted names for a query's columns, no two alike in any letter case.
  std::vector<std::string> aliases(const std::vector<ResultColumn>& columns) const;

 private:
  Connection& connection_;
};

}  // namespace rowdiff::db
