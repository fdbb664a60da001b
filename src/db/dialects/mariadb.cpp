#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/words.h"
#include "db/dialects/dialects.h"
#include "db/dialects/mariadb_pages.h"
#include "db/literal_forms.h"
#include "row/unicode.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kLongestNumberOrTime = 72;
constexpr std::size_t kLongestInBlock = 65'536;

Kind kind_of(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, Kind>, 21> kKinds{{
      {"*int", Kind::integer},   {"integer", Kind::integer},    {"year", Kind::integer},
      {"bit", Kind::integer},    {"decimal", Kind::decimal},    {"float", Kind::float32},
      {"double", Kind::float64}, {"char", Kind::padded_text},   {"varchar", Kind::text},
      {"*text", Kind::text},     {"null", Kind::text},          {"date", Kind::date},
      {"time", Kind::time},      {"datetime", Kind::timestamp}, {"timestamp", Kind::instant},
      {"uuid", Kind::uuid},      {"json", Kind::json},          {"enum", Kind::other},
      {"set", Kind::other},      {"inet*", Kind::other},        {"xmltype", Kind::other},
  }};
  const auto* const found =
      std::ranges::find_if(kKinds, [&](const auto& one) { return matches_pattern(one.first, type); });
  // Binary strings, and geometry by its many names.
  return found == kKinds.end() || type.ends_with("point") ? Kind::binary : found->second;
}

bool is_time(Kind kind) {
  return kind == Kind::date || kind == Kind::time || kind == Kind::timestamp || kind == Kind::instant;
}

// No setting of sql_mode changes what this means.
std::string mariadb_literal(std::string_view text) {
  Buffer sql;
  append_mariadb_text(text, sql);
  return std::string(sql.view());
}

// Numbers travel in binary, since FLOAT as text has six digits and ZEROFILL pads. Times travel as text, since
// the ODBC driver's structures lose zero dates and long or negative times.
SqlColumn sql_column(const ResultColumn& result, const std::string& reference) {
  const Kind kind = kind_of(result.type);
  SqlColumn column{.column = {.name = result.name, .kind = kind, .declared = result.type},
                   .type = result.type,
                   .nullable = result.nullable,
                   .reference = reference,
                   .value = reference,
                   .order = reference};
  if (result.type == "bit") {
    column.wire = Wire::bit_bytes;
  } else if (kind == Kind::integer) {
    column.wire = result.is_unsigned ? Wire::uint64 : Wire::int64;
  } else if (kind == Kind::padded_text) {
    column.column.width = result.size;
  }
  column.index_order = kind == Kind::integer || kind == Kind::decimal || is_time(kind);
  if (column.index_order || kind == Kind::float32 || kind == Kind::float64) {
    column.max_bytes = kLongestNumberOrTime;
  } else if (kind != Kind::binary) {
    column.order = fmt::format("CAST(CONVERT({} USING utf8mb4) AS binary)", reference);
  }
  return column;
}

// The server only warns where it has cut a result or a computed value.
class UncutCursor final : public Cursor {
 public:
  UncutCursor(Connection& connection, std::unique_ptr<Cursor> rows)
      : connection_(connection), rows_(std::move(rows)) {}

  bool fetch(Batch& batch) override {
    if (rows_ && !rows_->fetch(batch)) {
      rows_.reset();
      check_warnings();
    }
    return rows_ != nullptr;
  }

 private:
  void check_warnings() const {
    // For group_concat_max_len, max_allowed_packet, and a limit on rows or recursion.
    constexpr std::array<std::string_view, 3> kCuts{"1260", "1301", "1931"};
    for (const TextRow& warning : connection_.execute("SHOW WARNINGS")) {
      if (std::ranges::count(kCuts, warning.at(1)) != 0) {
        throw Error("the server cut the result: " + warning.at(2), "raise that limit, or change the query");
      }
    }
  }

  Connection& connection_;
  std::unique_ptr<Cursor> rows_;
};

class Mariadb final : public Dialect {
 public:
  // The limits are those that would cut a value or result in silence, or drop a reader that has to wait.
  Mariadb(Connection& connection, Tls tls) : Dialect(connection) {
    // The client library carries on without TLS if the server offers none.
    if (tls != Tls::optional &&
        connection.execute("SHOW SESSION STATUS LIKE 'Ssl_cipher'").at(0).at(1).empty()) {
      throw Error("the server does not encrypt the connection, which sslmode requires");
    }
    connection.execute(
        "SET character_set_client = utf8mb4, character_set_connection = utf8mb4, character_set_results = "
        "utf8mb4, time_zone = '+00:00', sql_select_limit = 18446744073709551615, max_sort_length = 8192, "
        "group_concat_max_len = 1073741824, net_write_timeout = 604800, max_error_count = 65535 /*M!100202 , "
        "max_recursive_iterations = 4294967295 */");
    connection.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    const TextRow session = connection.execute("SELECT DATABASE(), VERSION(), @@sql_mode").at(0);
    database_ = session[0];
    json_is_checked_text_ = session[1].find("MariaDB") != std::string::npos;
    backslash_escapes_ = session[2].find("NO_BACKSLASH_ESCAPES") == std::string::npos;
  }

  std::string quote(std::string_view name) const override { return enclosed(name, '`'); }
  Syntax syntax() const override { return {.engine = Engine::mariadb}; }
  Lexicon lexicon() const override {
    return {.backslash_escapes = backslash_escapes_, .hash_comments = true};
  }

  std::vector<CatalogEntry> catalog(const std::string& schema) override {
    return entries_where(schema, "true");
  }

  // The catalog's character set is narrower than ours.
  std::vector<CatalogEntry> entries_named(const std::string& schema, const std::string& name) override {
    return std::ranges::all_of(name, is_ascii)
               ? entries_where(schema, "table_name = " + mariadb_literal(name))
               : std::vector<CatalogEntry>();
  }

  Relation describe_table(const TableEntry& table) override {
    Relation relation{.from = qualified(table), .columns = table_columns(table)};
    if (relation.columns.empty()) {
      return describe_query("SELECT * FROM " + relation.from);  // a temporary table is in no catalog
    }
    // The catalog hides the columns that this user may not read. This fails if there are any.
    connection().describe("SELECT * FROM " + relation.from);
    std::vector<IndexPart> parts;
    for (const TextRow& row : connection().execute(
             "SELECT index_name, column_name, index_type = 'BTREE' AND collation = 'A' AND sub_part IS NULL "
             "FROM information_schema.statistics WHERE non_unique = 0 AND " +
             is(table, "table_schema") + " ORDER BY index_name, seq_in_index")) {
      parts.push_back(
          {.index = row[0], .column = row[1], .primary = row[0] == "PRIMARY", .ordered = row[2] == "1"});
    }
    assign_keys(relation, parts);
    return relation;
  }

  Relation describe_query(const std::string& query) override {
    Relation relation{.from = "(" + query + ") q", .verbatim = query};
    std::map<std::pair<std::string, std::string>, std::vector<SqlColumn>> origins;
    for (ResultColumn& result : connection().describe(query)) {
      // A result calls uuids and enums CHAR, and JSON text. Only their tables know better.
      if ((result.type == "char" || result.type == "text") && !result.origin_schema.empty()) {
        const auto [origin, is_new] = origins.try_emplace({result.origin_schema, result.origin_table});
        if (is_new) {
          origin->second = table_columns({.schema = result.origin_schema, .name = result.origin_table});
        }
        for (const SqlColumn& column : origin->second) {
          const Kind kind = column.column.kind;
          if (column.column.name == result.origin_column &&
              (kind == Kind::uuid || kind == Kind::json || kind == Kind::other)) {
            result.type = column.type;
          }
        }
      }
      SqlColumn& added = relation.columns.emplace_back(sql_column(result, "q." + quote(result.name)));
      // What is computed has no declared type.
      added.sized_type = result.origin_schema.empty() ? "" : result.type;
    }
    return relation;
  }

  void allow_writes() override { connection().execute("SET SESSION TRANSACTION READ WRITE"); }
  void begin() override { connection().execute("START TRANSACTION WITH CONSISTENT SNAPSHOT"); }

  std::unique_ptr<Cursor> read(const Scan& scan) override {
    if (connection().odbc() != nullptr) {
      if (const UniqueKey* const key = paging_key(scan)) {
        return read_pages(connection(), scan, *key);
      }
      if (std::exchange(last_unpaged_, scan.relation.name) != scan.relation.name) {
        connection().messenger().notice(fmt::format(
            "{}: MariaDB's ODBC driver holds this whole result in memory, since it cannot be read "
            "in pages of a unique index; a mariadb:// URL without --odbc streams it",
            scan.relation.name));
      }
    }
    // What has a key is a table, whose rows and values are stored whole.
    return scan.relation.keys.empty() ? std::make_unique<UncutCursor>(connection(), Dialect::read(scan))
                                      : Dialect::read(scan);
  }

 private:
  std::vector<CatalogEntry> entries_where(const std::string& schema, const std::string& condition) {
    std::string filter = "table_schema NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys')";
    if (!schema.empty()) {
      filter = fmt::format("lower(table_schema) = lower({})", mariadb_literal(schema));
    } else if (!database_.empty()) {
      filter = "table_schema = " + mariadb_literal(database_);
    }
    std::vector<CatalogEntry> entries;
    for (const TextRow& row :
         connection().execute(fmt::format("SELECT table_schema, table_name, table_type, table_rows FROM "
                                          "information_schema.tables WHERE {} AND {}",
                                          filter, condition))) {
      entries.push_back({.table = {.schema = schema.empty() && row[0] == database_ ? "" : row[0],
                                   .name = row[1],
                                   .view = row[2].ends_with("VIEW"),
                                   .estimated_rows = count_in(row[3])},
                         .unqualified = row[0] == database_,
                         .internal = row[2] == "SEQUENCE"});
    }
    return entries;
  }

  std::string is(const TableEntry& table, std::string_view schema_column) const {
    return fmt::format("{} = {} AND table_name = {}", schema_column,
                       mariadb_literal(table.schema.empty() ? database_ : table.schema),
                       mariadb_literal(table.name));
  }

  std::vector<SqlColumn> table_columns(const TableEntry& table) {
    std::vector<TextRow> checks;
    if (json_is_checked_text_) {
      checks = connection().execute("SELECT check_clause FROM information_schema.check_constraints WHERE " +
                                    is(table, "constraint_schema"));
    }
    std::vector<SqlColumn> columns;
    for (const TextRow& row :
         connection().execute("SELECT column_name, data_type, column_type, is_nullable, "
                              "character_maximum_length, collation_name FROM "
                              "information_schema.columns WHERE " +
                              is(table, "table_schema") + " ORDER BY ordinal_position")) {
      const bool json =
          std::ranges::count(checks, TextRow{fmt::format("json_valid({})", quote(row[0]))}) != 0 ||
          std::ranges::count(checks, TextRow{fmt::format("json_valid({})", enclosed(row[0], '"'))}) != 0;
      const ResultColumn result{.name = row[0],
                                .type = json && row[1] == "longtext" ? "json" : row[1],
                                .size = count_in(row[4]).value_or(0),
                                .nullable = row[3] == "YES",
                                .is_unsigned = row[2].find("unsigned") != std::string::npos};
      SqlColumn& column = columns.emplace_back(sql_column(result, quote(table.name) + "." + quote(row[0])));
      column.column.declared = result.type == "json" ? "json" : row[2];
      column.sized_type = row[2];
      column.collation = row[5];
      if (column.max_bytes == 0) {
        const bool fixed = result.type == "uuid" || result.type.starts_with("inet");
        const std::size_t bytes = fixed ? kLongestNumberOrTime : result.size * (row[5].empty() ? 1 : 4);
        column.max_bytes = bytes < kLongestInBlock ? bytes : 0;
      }
      // The server spells a time in a fraction of what the ODBC driver takes.
      if (is_time(column.column.kind) && connection().odbc() != nullptr) {
        column.value = fmt::format("CONCAT({})", column.reference);
      }
    }
    return columns;
  }

  std::string database_;
  std::string last_unpaged_;  // so that its batches share one notice
  bool json_is_checked_text_ = false;
  bool backslash_escapes_ = true;
};

}  // namespace

std::unique_ptr<Dialect> mariadb_dialect(Connection& connection, Tls tls) {
  return std::make_unique<Mariadb>(connection, tls);
}

}  // namespace rowdiff::db
