#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "db/dialects/dialects.h"
#include "db/dialects/generic.h"

namespace rowdiff::db {
namespace {

// The driver's structures hold neither an era nor a zone, so the server spells times.
std::string time_as_text(const std::string& time, std::string_view fraction) {
  return fmt::format(
      "TO_CHAR({0}, 'YYYY-MM-DD HH24:MI:SS{1}') || CASE WHEN {0} < DATE '0001-01-01' THEN ' BC' END", time,
      fraction);
}

class Oracle final : public GenericDialect {
 public:
  explicit Oracle(OdbcConnection& odbc) : GenericDialect(odbc) {
    odbc.execute(
        "ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = 'GREGORIAN' TIME_ZONE = '+00:00'");
  }

  Syntax syntax() const override { return {.engine = Engine::oracle}; }
  bool stores_empty_as_null() const override { return true; }

  void begin() override {
    GenericDialect::begin();
    roll_back();  // SET TRANSACTION has to be a transaction's first statement
    connection().execute("SET TRANSACTION READ ONLY");
  }

 private:
  std::string default_schema() override {
    return connection().execute("SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual").at(0).at(0);
  }

  // The dictionary tells apart types that drivers report alike.
  std::vector<ResultColumn> table_columns(const TableEntry& table) override {
    std::vector<ResultColumn> columns = GenericDialect::table_columns(table);
    for (const TextRow& row : connection().execute(fmt::format(
             "SELECT column_name, data_type FROM all_tab_columns WHERE owner = {} AND table_name = {}",
             enclosed(table.schema, '\''), enclosed(table.name, '\'')))) {
      if (const auto column = std::ranges::find(columns, row.at(0), &ResultColumn::name);
          column != columns.end()) {
        column->type = ascii_lower(row.at(1));
      }
    }
    return columns;
  }

  void adjust(SqlColumn& column, const ResultColumn& result) const override {
    Kind& kind = column.column.kind;
    const std::string& type = result.type;
    if (type == "binary_float" || type == "binary_double") {
      kind = type == "binary_float" ? Kind::float32 : Kind::float64;
    } else if (kind == Kind::float32 || kind == Kind::float64) {
      // NUMBER and FLOAT are decimals of up to 40 digits, whatever the driver calls them.
      kind = Kind::decimal;
      column.value = fmt::format("TO_CHAR({}, 'TM9')", column.reference);
    } else if (type == "date") {
      kind = Kind::timestamp;  // it has a time of day
      column.value = time_as_text(column.reference, "");
    } else if (type.starts_with("timestamp") || kind == Kind::timestamp) {
      // The driver need not say whether a query's timestamp has a zone. One without is left as it is.
      kind = type.ends_with("time zone") ? Kind::instant : Kind::timestamp;
      column.value = time_as_text(
          fmt::format("SYS_EXTRACT_UTC(CAST({} AS TIMESTAMP(9) WITH TIME ZONE))", column.reference), ".FF");
    } else if (type == "json") {
      kind = Kind::json;
      column.value = fmt::format("JSON_SERIALIZE({} RETURNING CLOB)", column.reference);
      column.wire = Wire::wide;
      return;
    } else if (kind == Kind::text || kind == Kind::padded_text) {
      order_by(column, fmt::format("NLSSORT({}, 'NLS_SORT=BINARY')", column.reference));
    }
    trust_declared_size(column, result);
  }
};

}  // namespace

std::unique_ptr<Dialect> oracle_dialect(OdbcConnection& connection) {
  return std::make_unique<Oracle>(connection);
}

}  // namespace rowdiff::db
