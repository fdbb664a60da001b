#include <fmt/core.h>

#include "base/strings.h"
#include "db/dialects/dialects.h"
#include "db/dialects/generic.h"

namespace rowdiff::db {
namespace {

constexpr int kVariant = -150;
constexpr int kUserDefined = -151;
constexpr int kTime = -154;
constexpr int kDateTimeOffset = -155;

class SqlServer final : public GenericDialect {
 public:
  explicit SqlServer(OdbcConnection& odbc) : GenericDialect(odbc) {
    // Either setting can be left low by a client's configuration, and then cuts values or results in silence.
    odbc.execute("SET TEXTSIZE 2147483647");
    odbc.execute("SET ROWCOUNT 0");
    if (!odbc.execute(
                 "SELECT 1 FROM sys.databases WHERE database_id = DB_ID() AND snapshot_isolation_state = 1")
             .empty()) {
      odbc.execute("SET TRANSACTION ISOLATION LEVEL SNAPSHOT");
    }
  }

  std::string quote(std::string_view name) const override { return "[" + replaced(name, "]", "]]") + "]"; }
  Syntax syntax() const override { return {.engine = Engine::sql_server}; }
  Lexicon lexicon() const override { return {.nested_comments = true, .brackets = true}; }

 private:
  std::string default_schema() override { return connection().execute("SELECT SCHEMA_NAME()").at(0).at(0); }

  void adjust(SqlColumn& column, const ResultColumn& result) const override {
    Kind& kind = column.column.kind;
    if (result.odbc_type == kTime) {
      kind = Kind::time;
    } else if (result.odbc_type == kDateTimeOffset) {
      kind = Kind::instant;
    }
    // (max) types have size zero, and XML has no rule, so both are read in parts.
    trust_declared_size(column, result);
    if (result.odbc_type == kVariant || result.odbc_type == kUserDefined) {
      // As text, a float in a sql_variant would lose digits.
      kind = Kind::binary;
      column.wire = Wire::plain;
    } else if (kind == Kind::text || kind == Kind::padded_text) {
      order_by(column,
               fmt::format("CAST({} AS nvarchar(max)) COLLATE Latin1_General_100_BIN2", column.reference));
    } else if (kind == Kind::uuid) {
      order_by(column, fmt::format("CAST({} AS char(36)) COLLATE Latin1_General_100_BIN2", column.reference));
    }
  }
};

}  // namespace

std::unique_ptr<Dialect> sql_server_dialect(OdbcConnection& connection) {
  return std::make_unique<SqlServer>(connection);
}

}  // namespace rowdiff::db
