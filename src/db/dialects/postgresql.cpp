#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.h"
#include "db/dialects/dialects.h"
#include "db/dialects/postgresql_records.h"
#include "row/unicode.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kLongestChar = 10'485'760;
constexpr std::uint64_t kFewestRowsToSplit = 200'000;
constexpr std::uint64_t kFewestRowsInRange = 5'000;
constexpr std::uint64_t kFewestRowsToJoin = 1'500;  // with fewer, planning each range costs too much

struct Type {
  std::string_view name;
  Kind kind;
  std::string_view cast;  // to a type whose binary and text forms are known here
};

constexpr std::array<Type, 23> kTypes{{
    {"smallint", Kind::integer, ""},
    {"integer", Kind::integer, ""},
    {"bigint", Kind::integer, ""},
    {"oid", Kind::integer, "::bigint"},
    {"bit", Kind::integer, "::text"},
    {"numeric", Kind::decimal, ""},
    {"money", Kind::decimal, "::numeric"},
    {"real", Kind::float32, ""},
    {"double precision", Kind::float64, ""},
    {"boolean", Kind::boolean, ""},
    {"text", Kind::text, "::text"},
    {"character varying", Kind::text, "::text"},
    {"name", Kind::text, "::text"},
    {"citext", Kind::text, "::text"},
    {"character", Kind::padded_text, "::text"},
    {"bytea", Kind::binary, ""},
    {"date", Kind::date, ""},
    {"time without time zone", Kind::time, "::text"},
    {"timestamp without time zone", Kind::timestamp, ""},
    {"timestamp with time zone", Kind::instant, ""},
    {"uuid", Kind::uuid, ""},
    {"json", Kind::json, "::text"},
    {"jsonb", Kind::json, "::text"},
}};

std::string postgresql_literal(std::string_view text) {
  return "E" + enclosed(replaced(text, "\\", "\\\\"), '\'');
}

// `width` is that of a CHAR(n), or zero.
SqlColumn sql_column(const std::string& name, const std::string& reference, const std::string& type_name,
                     std::size_t width, bool nullable) {
  const auto* const known = std::ranges::find(kTypes, type_name, &Type::name);
  const Type type = known == kTypes.end() ? Type{"", Kind::other, "::text"} : *known;
  SqlColumn column{.column = {.name = name, .kind = type.kind, .declared = type_name},
                   .type = type_name,
                   .nullable = nullable,
                   .reference = reference,
                   .value = reference + std::string(type.cast),
                   .wire = type_name == "bit" ? Wire::bit_digits : Wire::plain};
  if (type.kind == Kind::padded_text && width == 0) {
    // Without a size nothing is padding, yet the cast to text would trim.
    column.column.kind = Kind::text;
    column.value = fmt::format("textin(bpcharout({}))::text", reference);
  } else if (type.kind == Kind::padded_text) {
    column.column.width = width;
  } else if (type_name == "inet") {
    // The one type whose cast to text is not what it prints: the cast adds /32 or /128.
    column.value = fmt::format("abbrev({})::text", reference);
  }
  const bool by_bytes = type.cast == "::text" && type.kind != Kind::integer && type.kind != Kind::time;
  // NULLS FIRST costs the index even where no NULL can be.
  column.order = (by_bytes ? fmt::format("convert_to({}, pg_client_encoding())", column.value) : reference) +
                 (nullable ? " NULLS FIRST" : "");
  // Rows seldom lie in the order of random keys, and then a plain scan and our own sort are faster.
  column.index_order = !by_bytes && type.kind != Kind::uuid && type.kind != Kind::binary;
  return column;
}

// The ends of `ranges` ranges that hold about as many rows, from values that do so already.
std::vector<std::int64_t> even_bounds(const std::vector<TextRow>& histogram, std::size_t ranges) {
  const auto value = [&](std::size_t i) { return static_cast<long double>(std::stoll(histogram[i][0])); };
  std::vector<std::int64_t> bounds;
  for (std::size_t range = 1; range < ranges; ++range) {
    const std::size_t place = range * (histogram.size() - 1);
    const std::size_t bucket = place / ranges;
    bounds.push_back(static_cast<std::int64_t>(
        value(bucket) + ((value(bucket + 1) - value(bucket)) * (place % ranges) / ranges)));
  }
  std::ranges::sort(bounds);
  bounds.erase(std::ranges::unique(bounds).begin(), bounds.end());
  return bounds;
}

class Postgresql final : public Dialect {
 public:
  // A SQL_ASCII database holds bytes, which the server would refuse to send as UTF-8. A setting that the
  // server's version lacks is left out.
  explicit Postgresql(Connection& connection) : Dialect(connection) {
    connection.execute(
        "SELECT set_config(name, value, false) FROM (VALUES ('client_encoding', CASE current_setting("
        "'server_encoding') WHEN 'SQL_ASCII' THEN 'SQL_ASCII' ELSE 'UTF8' END), ('timezone', 'UTC'), "
        "('datestyle', 'ISO'), ('intervalstyle', 'postgres'), ('extra_float_digits', '3'), "
        "('bytea_output', 'hex'), ('default_transaction_read_only', 'on'), ('client_min_messages', 'error'), "
        "('cursor_tuple_fraction', '1'), ('synchronize_seqscans', 'off'), ('jit', 'off')) s(name, value) "
        "WHERE current_setting(name, true) IS NOT NULL");
    encoding_ = connection.execute("SELECT current_setting('server_encoding')").at(0).at(0);
  }

  Syntax syntax() const override { return {.engine = Engine::postgresql, .encoding = encoding_}; }
  Lexicon lexicon() const override { return {.postgresql_quotes = true, .nested_comments = true}; }

  std::vector<CatalogEntry> catalog(const std::string& /*schema*/) override { return entries_where("true"); }

  // The server would fail on a name that its encoding cannot hold.
  std::vector<CatalogEntry> entries_named(const std::string& /*schema*/, const std::string& name) override {
    return std::ranges::all_of(name, is_ascii) ? entries_where("relname = " + postgresql_literal(name))
                                               : std::vector<CatalogEntry>();
  }

  Relation describe_table(const TableEntry& table) override {
    Relation relation{.from = qualified(table)};
    const std::string id = postgresql_literal(relation.from) + "::regclass";
    // The recursion leads from a domain to the type that it is built on.
    for (const TextRow& row : connection().execute(fmt::format(
             "WITH RECURSIVE c(place, name, declared, required, type, size) AS (SELECT attnum, attname, "
             "format_type(atttypid, atttypmod), attnotnull, atttypid, atttypmod FROM pg_attribute WHERE "
             "attrelid = {} AND attnum > 0 AND NOT attisdropped UNION ALL SELECT place, name, declared, "
             "required, typbasetype, typtypmod FROM c JOIN pg_type t ON t.oid = type WHERE typtype = 'd') "
             "SELECT name, type::regtype::text, size - 4, required::int, declared, format_type(type, size) "
             "FROM c JOIN pg_type t ON t.oid = type WHERE typtype <> 'd' ORDER BY place",
             id))) {
      relation.columns.push_back(sql_column(row[0], quote(table.name) + "." + quote(row[0]), row[1],
                                            count_in(row[2]).value_or(0), row[3] == "0"));
      relation.columns.back().column.declared = row[4];
      relation.columns.back().sized_type = row[5];
    }
    std::vector<IndexPart> parts;
    for (const TextRow& row : connection().execute(fmt::format(
             "SELECT indexrelid::text, attname, indisprimary::int, indoption[place - 1] FROM pg_index CROSS "
             "JOIN unnest(indkey) WITH ORDINALITY k(number, place) LEFT JOIN pg_attribute ON attrelid = "
             "indrelid AND attnum = number WHERE indrelid = {} AND indisunique AND indisvalid AND indpred IS "
             "NULL AND place <= indnkeyatts ORDER BY indexrelid, place",
             id))) {
      parts.push_back(
          {.index = row[0], .column = row[1], .primary = row[2] == "1", .ordered = row[3] == "0"});
    }
    assign_keys(relation, parts);
    return relation;
  }

  Relation describe_query(const std::string& query) override {
    const std::string as_table = fmt::format("SELECT * FROM ({}) q", query);
    const std::vector<ResultColumn> results = connection().describe(as_table);
    if (results.empty()) {
      return {};
    }
    const std::vector<std::string> names = aliases(results);
    Relation relation{.from = fmt::format("({}) q({})", query, joined(names, ", "))};
    // The ODBC driver does not name every type, so the server is asked. LIMIT 0 keeps the query from running,
    // and COALESCE sees through domains.
    std::vector<std::string> probes;
    probes.reserve(names.size());
    for (const std::string& name : names) {
      probes.push_back(fmt::format("pg_typeof(COALESCE(q.{}, NULL))::text", name));
    }
    const std::vector<TextRow> types = connection().execute(
        fmt::format("SELECT unnest(ARRAY[{}]) FROM (SELECT) one LEFT JOIN ({} LIMIT 0) q({}) ON true",
                    joined(probes, ", "), as_table, joined(names, ", ")));
    for (std::size_t i = 0; i < results.size(); ++i) {
      const std::size_t width = results[i].size > kLongestChar ? 0 : results[i].size;
      relation.columns.push_back(sql_column(results[i].name, "q." + names[i], types.at(i)[0], width, true));
    }
    return relation;
  }

  void allow_writes() override { connection().execute("SET default_transaction_read_only = off"); }

  void begin() override {
    connection().execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    connection().execute("SELECT 1");  // the first query takes the snapshot
  }

  // For a range of rows that lie scattered, the planner would scan the whole table and sort.
  void keep_to_indexes() override {
    connection().execute(
        "SELECT set_config('enable_seqscan', 'off', true), set_config('enable_sort', 'off', true)");
  }

  // Any failure, a cancelled statement too, spoils the transaction back to its last savepoint.
  void start_pass() override {
    connection().execute("SAVEPOINT pass");
    ranges_fit_ = true;
  }
  void end_pass() override {
    connection().execute("ROLLBACK TO SAVEPOINT pass");
    connection().execute("RELEASE SAVEPOINT pass");
  }

  std::unique_ptr<Cursor> read(const Scan& scan) override {
    if (connection().odbc() == nullptr) {
      return Dialect::read(scan);
    }
    if (scan.expected_rows > 0 && ranges_fit_) {
      if (!std::exchange(server_is_prepared_, true)) {
        prepare_for_joined_records(connection());
      }
      if (auto records = read_joined_records(connection(), scan)) {
        return records;
      }
      ranges_fit_ = false;
    }
    return read_records(connection(), scan);
  }

  std::optional<Split> split(const Scan& scan, std::size_t range_bytes) override {
    const Relation& relation = scan.relation;
    const std::uint64_t rows = relation.estimated_rows.value_or(0);
    if (rows < kFewestRowsToSplit || !relation.where.empty() || relation.keys.empty()) {
      return std::nullopt;
    }
    const UniqueKey* const key =
        index_in_order(relation, scan.order.empty() ? relation.keys[0].columns : scan.order);
    if (key == nullptr) {
      return std::nullopt;
    }
    const SqlColumn& column = relation.columns[key->columns[0]];
    if (column.column.kind != Kind::integer || column.value != column.reference) {
      return std::nullopt;
    }
    // A child table need not keep its parent's NOT NULL. Where no order is wanted, ranges of scattered rows
    // would read each page many times in place of once.
    const std::vector<TextRow> histogram = connection().execute(fmt::format(
        "WITH s AS (SELECT pg_stats.* FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN "
        "pg_stats ON schemaname = nspname AND tablename = relname WHERE c.oid = {}::regclass AND (relkind = "
        "'p' OR NOT relhassubclass)) SELECT unnest(histogram_bounds::text::bigint[]), (SELECT sum(avg_width "
        "+ 4) FROM s) FROM s WHERE attname = {}{}",
        postgresql_literal(relation.from), postgresql_literal(column.column.name),
        scan.order.empty() ? " AND abs(correlation) > 0.9" : ""));
    if (histogram.size() < 2) {
      return std::nullopt;
    }
    const std::uint64_t row_bytes = count_in(histogram[0][1]).value_or(1);
    const bool joins = connection().odbc() != nullptr && kJoinedBytes / row_bytes >= kFewestRowsToJoin;
    const std::uint64_t range_rows =
        joins ? std::max(std::min(range_bytes, kJoinedBytes) / row_bytes, kFewestRowsToJoin)
              : std::max(range_bytes / row_bytes, kFewestRowsInRange);
    Split result{.snapshot = connection().execute("SELECT pg_export_snapshot()").at(0)[0],
                 .expected_rows = joins ? range_rows : 0};
    std::string from_last = "true";
    for (const std::int64_t bound : even_bounds(histogram, rows / range_rows)) {
      result.conditions.push_back(fmt::format("{} AND {} < {}", from_last, column.reference, bound));
      from_last = fmt::format("{} >= {}", column.reference, bound);
    }
    result.conditions.push_back(from_last);
    return result;
  }

  void join(const Split& split) override {
    connection().execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    connection().execute("SET TRANSACTION SNAPSHOT " + postgresql_literal(split.snapshot));
  }

 private:
  std::vector<CatalogEntry> entries_where(const std::string& condition) {
    std::vector<CatalogEntry> entries;
    for (const TextRow& row : connection().execute(
             "SELECT nspname, relname, (relkind IN ('v', 'm'))::int, CASE relkind WHEN 'p' THEN (SELECT "
             "sum(greatest(p.reltuples, 0)) FROM pg_inherits JOIN pg_class p ON p.oid = inhrelid WHERE "
             "inhparent = c.oid) WHEN 'v' THEN NULL ELSE reltuples END::bigint, "
             "pg_table_is_visible(c.oid)::int, (relispartition OR nspname ~ "
             "'^(pg_|information_schema$)')::int FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
             "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT pg_is_other_temp_schema(n.oid) AND " +
             condition)) {
      entries.push_back({.table = {.schema = row[0],
                                   .name = row[1],
                                   .view = row[2] == "1",
                                   .estimated_rows = count_in(row[3])},
                         .unqualified = row[4] == "1",
                         .internal = row[5] == "1"});
    }
    return entries;
  }

  std::string encoding_;
  bool server_is_prepared_ = false;
  bool ranges_fit_ = true;  // into one text each, so far in this pass
};

}  // namespace

std::unique_ptr<Dialect> postgresql_dialect(Connection& connection) {
  return std::make_unique<Postgresql>(connection);
}

}  // namespace rowdiff::db
