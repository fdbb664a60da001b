#pragma once

#include "db/dialect.h"
#include "db/odbc/odbc_connection.h"

namespace rowdiff::db {

// For any engine, through what ODBC itself offers. It believes no size that a driver reports, and reads
// integers as text, because some drivers botch 64-bit integers in silence.
class GenericDialect : public Dialect {
 public:
  explicit GenericDialect(OdbcConnection& connection);

  std::string quote(std::string_view name) const override;
  Lexicon lexicon() const override { return {}; }

  std::vector<CatalogEntry> catalog(const std::string& schema) override;
  Relation describe_table(const TableEntry& table) override;
  Relation describe_query(const std::string& query) override;

  void allow_writes() override { odbc_.set_autocommit(true); }
  void begin() override { odbc_.set_autocommit(false); }
  void roll_back() override { odbc_.roll_back(); }

 protected:
  // The schema that a name without one is looked up in.
  virtual std::string default_schema() { return odbc_.info(SQL_USER_NAME); }
  virtual std::vector<ResultColumn> table_columns(const TableEntry& table);
  // Corrects what the standard says about a column.
  virtual void adjust(SqlColumn& /*column*/, const ResultColumn& /*result*/) const {}

  // For engines that enforce the sizes they declare, so that blocks can be fetched. Text is read as wide
  // characters, which no code page of the client's can spoil.
  static void trust_declared_size(SqlColumn& column, const ResultColumn& result);
  // Makes `expression` the column's order, with NULL first.
  static void order_by(SqlColumn& column, const std::string& expression);

 private:
  SqlColumn sql_column(const ResultColumn& result, const std::string& qualifier) const;

  OdbcConnection& odbc_;
  std::string quote_mark_;
};

}  // namespace rowdiff::db
