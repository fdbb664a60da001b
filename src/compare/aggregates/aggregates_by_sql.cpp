#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "base/strings.h"
#include "base/words.h"
#include "compare/aggregates/column_totals.h"
#include "db/sql_source.h"
#include "row/hex.h"
#include "row/reading.h"
#include "row/row_cursor.h"

namespace rowdiff {
namespace {

using db::Engine;

// Expressions of one column.
struct Measures {
  std::string value;   // SQL compares and orders it as rowdiff does the column
  std::string addend;  // may be empty
  std::string length;  // the same
  bool hex = false;    // `value` is the hex digits of binary
};

std::string if_summed(const std::string& number) {
  return fmt::format("CASE WHEN ABS({0}) < 1E{1} THEN {0} END", number, kMostSummedDigits);
}

std::optional<Measures> postgresql_measures(const db::SqlColumn& column, const db::Syntax& syntax) {
  const std::string& value = column.value;
  switch (column.column.kind) {
    case Kind::boolean: return Measures{.value = value + "::int", .addend = value + "::int"};
    case Kind::integer: return Measures{.value = value, .addend = value};
    case Kind::decimal: return Measures{.value = value, .addend = if_summed(value)};
    case Kind::float32:
    case Kind::float64: return Measures{.value = value, .addend = if_summed(value + "::float8")};
    case Kind::uuid: return Measures{.value = value + R"(::text COLLATE "C")"};
    case Kind::binary:
      return Measures{.value = fmt::format(R"(encode({}, 'hex') COLLATE "C")", value),
                      .length = fmt::format("octet_length({})", value),
                      .hex = true};
    case Kind::text:
    case Kind::padded_text:
    case Kind::other:
      if (syntax.encoding != "UTF8" && syntax.encoding != "SQL_ASCII") {
        return std::nullopt;
      }
      return Measures{.value = value + R"( COLLATE "C")", .length = fmt::format("octet_length({})", value)};
    default: return Measures{.value = column.reference};
  }
}

Measures mariadb_measures(const db::SqlColumn& column) {
  const std::string& value = column.reference;
  const Kind kind = column.column.kind;
  if (target_of(kind) == Target::number) {
    return {.value = value, .addend = is_float(kind) ? if_summed(value) : value};
  }
  if (!is_textual(kind) && kind != Kind::uuid && kind != Kind::binary) {
    return {.value = value};
  }
  const std::string text =
      fmt::format("CONVERT({} USING utf8mb4)", kind == Kind::padded_text ? "RTRIM(" + value + ")" : value);
  const std::string bytes = fmt::format("CAST({} AS binary)", kind == Kind::binary ? value : text);
  return {.value = bytes, .length = kind == Kind::uuid ? "" : fmt::format("LENGTH({})", bytes)};
}

// Standard SQL has no way around a collation.
std::optional<Measures> standard_measures(const db::SqlColumn& column) {
  const std::string& value = column.reference;
  switch (column.column.kind) {
    case Kind::integer:
      return Measures{.value = value, .addend = fmt::format("CAST({} AS DECIMAL(31, 0))", value)};
    case Kind::decimal: return Measures{.value = value, .addend = value};
    case Kind::float32:
    case Kind::float64:
      return Measures{.value = value,
                      .addend = if_summed(fmt::format("CAST({} AS DOUBLE PRECISION)", value))};
    case Kind::date:
    case Kind::timestamp: return Measures{.value = value};
    default: return std::nullopt;
  }
}

// SQLite runs in this process, and its columns can mix types, so its rows are read.
std::optional<Measures> measures_of(const db::Syntax& syntax, const db::SqlColumn& column) {
  if (column.column.kind == Kind::json || column.wire == db::Wire::bit_digits ||
      column.wire == db::Wire::bit_bytes) {
    return std::nullopt;
  }
  switch (syntax.engine) {
    case Engine::postgresql: return postgresql_measures(column, syntax);
    case Engine::mariadb: return mariadb_measures(column);
    case Engine::sqlite: return std::nullopt;
    default: return standard_measures(column);
  }
}

Number number_in(const Cell& cell) {
  const std::optional<Number> number = read_number(cell.text(), true);
  if (!number || !number->finite()) {
    throw Error(fmt::format("the database gave \"{}\" for an aggregate", cell.text()),
                "leave out --aggregates");
  }
  return *number;
}

double roughly(const Cell& cell) { return approximate_sum({{number_in(cell)}}); }

// A row of aggregates: what to select, and what to do with each cell.
class Selection {
 public:
  explicit Selection(Engine engine) : count_(engine == Engine::sql_server ? "COUNT_BIG" : "COUNT") {}

  void add(const Measures& measures, const Terms& terms, Side side, ColumnTotals& totals) {
    const auto whole = [](auto& to) {
      return [&to](const Cell& cell) { to = static_cast<std::uint64_t>(roughly(cell)); };
    };
    select(count_, "*", whole(totals.rows));
    select(count_, measures.value, whole(totals.count));
    select(count_, "DISTINCT " + measures.value, whole(totals.distinct));
    select("MIN", measures.value,
           [&totals, hex = measures.hex](const Cell& cell) { totals.min = extreme(cell, hex); });
    select("MAX", measures.value,
           [&totals, hex = measures.hex](const Cell& cell) { totals.max = extreme(cell, hex); });
    if (!measures.length.empty()) {
      select("SUM", measures.length, whole(totals.length));
    }
    if (!measures.addend.empty()) {
      select("SUM", measures.addend,
             [&totals](const Cell& cell) { totals.sum.emplace().add(number_in(cell)); });
    }
    if (is_float(terms.of(side).kind)) {
      // Each addition rounds, and a float is not quite the shortest decimal that it is equal to.
      const double spelling = terms.either_is(Kind::float32) ? std::numeric_limits<float>::epsilon() : 0;
      select("SUM", fmt::format("ABS({})", measures.addend), [&totals, spelling](const Cell& cell) {
        const double additions =
            static_cast<double>(totals.count + 1) * std::numeric_limits<double>::epsilon();
        totals.sum_error = roughly(cell) * (additions + spelling);
      });
    }
  }

  void run(Database& database, const std::string& clauses, const std::stop_token& stop) const {
    const std::unique_ptr<Source> query =
        database.open_query("SELECT " + joined(expressions_, ", ") + clauses, "");
    RowCursor rows(query->read({}), stop);
    if (rows.row() == nullptr) {
      throw Error("the database gave no aggregates", "leave out --aggregates");
    }
    std::vector<Cell> cells(takers_.size());
    Buffer scratch;
    query->layout().split({rows.row(), 1}, cells.size(), cells.data(), scratch);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (!cells[i].null()) {
        takers_[i](cells[i]);
      }
    }
  }

 private:
  static ColumnTotals::Extreme extreme(const Cell& cell, bool hex) {
    Buffer bytes;
    const bool decoded = hex && read_binary(fmt::format("\\x{}", cell.text()), bytes);
    return {.text = std::string(decoded ? bytes.view() : cell.text()), .tag = Tag::plain};
  }

  void select(std::string_view function, std::string_view argument, std::function<void(const Cell&)> take) {
    expressions_.push_back(fmt::format("{}({}) AS v{}", function, argument, expressions_.size()));
    takers_.push_back(std::move(take));
  }

  std::string_view count_;
  std::vector<std::string> expressions_;
  std::vector<std::function<void(const Cell&)>> takers_;  // not called for NULL
};

}  // namespace

bool can_total_by_sql(const db::Syntax& syntax, const db::SqlColumn& column, const CellRule& rule,
                      Side side) {
  const Kind kind = column.column.kind;
  const Reading reading = key_reading(rule.terms(), side, Tag::plain);
  const bool altered = reading.trim || reading.fold || reading.empty_is_null ||
                       (reading.padded_width > 0 && kind != Kind::padded_text);
  const bool has_bytes = is_textual(kind) || kind == Kind::binary;
  return reading.target == target_of(kind) && (!altered || !has_bytes) && measures_of(syntax, column);
}

std::uint64_t total_by_sql(OpenSide& open, const SideRows& side, std::span<const std::size_t> places,
                           const std::stop_token& stop, std::span<ColumnTotals> totals) {
  auto& source = dynamic_cast<SqlSource&>(*open.source);
  const db::Syntax syntax = source.session().dialect->syntax();
  const db::Relation& relation = source.relation();
  // Oracle selects at most 1,000 values. Not every engine takes DISTINCT twice, and Virtuoso can hang on it.
  const std::size_t most_columns = syntax.engine == Engine::unknown ? 1 : 100;
  std::uint64_t statements = 0;
  for (; !places.empty(); ++statements) {
    const auto some = places.first(std::min(places.size(), most_columns));
    places = places.subspan(some.size());
    Selection selection(syntax.engine);
    for (const std::size_t place : some) {
      const ColumnPair& column = side.pairing.columns[place];
      selection.add(measures_of(syntax, relation.columns[column.index(side.side)]).value(),
                    column.rule.terms(), side.side, totals[place]);
    }
    selection.run(*open.database, db::Scan{.relation = relation}.clauses(), stop);
  }
  return statements;
}

}  // namespace rowdiff
