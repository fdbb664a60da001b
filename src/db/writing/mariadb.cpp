#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/words.h"
#include "db/literal.h"
#include "db/sql_text.h"
#include "db/writing/writable_table.h"

namespace rowdiff::db {
namespace {

constexpr Capacity::Range kYears{.least = 1901, .greatest = 2155, .zero_too = true};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

Capacity::Range range_of_bits(unsigned bits, bool is_unsigned) {
  const std::uint64_t all = ~std::uint64_t{0} >> (64 - bits);
  return is_unsigned ? Capacity::Range{.greatest = all}
                     : Capacity::Range{.least = -static_cast<std::int64_t>(all / 2) - 1, .greatest = all / 2};
}

Capacity::Range integer_range(const SqlColumn& column) {
  constexpr std::array<std::pair<std::string_view, unsigned>, 4> kBits{
      {{"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"bigint", 64}}};
  if (column.type == "bit") {
    return range_of_bits(sizes_in(column.sized_type).at(0), true);
  }
  const auto* const found = std::ranges::find(kBits, column.type, &decltype(kBits)::value_type::first);
  return column.type == "year"
             ? kYears
             : range_of_bits(found == kBits.end() ? 32 : found->second, has(column.sized_type, "unsigned"));
}

// From enum('a','it''s','back\\slash'). Nothing if the catalog, which has no characters beyond the basic
// plane, may have put a question mark for one.
std::optional<std::vector<std::string>> members_of(std::string_view type) {
  constexpr std::string_view kLetters = "0nr";
  constexpr std::string_view kControls("\0\n\r", 3);
  std::vector<std::string> members;
  for (std::size_t at = type.find('\''); at != std::string_view::npos; at = type.find('\'', at + 1)) {
    std::string& member = members.emplace_back();
    for (++at; at + 1 < type.size() && (type[at] != '\'' || type[at + 1] == '\''); ++at) {
      const bool escape = type[at] == '\\';
      at += escape || type[at] == '\'' ? 1 : 0;
      const std::size_t letter = escape ? kLetters.find(type[at]) : std::string_view::npos;
      member += letter == std::string_view::npos ? type[at] : kControls[letter];
    }
  }
  return has(type, "?") ? std::nullopt : std::optional(members);
}

struct Server {
  bool is_mariadb = true;
  std::uint64_t last_timestamp = 0;
};

Capacity capacity_of(const SqlColumn& column, const Server& server, std::size_t characters,
                     std::size_t bytes) {
  Capacity capacity;
  const Kind kind = column.column.kind;
  if (kind == Kind::integer) {
    capacity.range = integer_range(column);
  } else if (kind == Kind::decimal || kind == Kind::float32 || kind == Kind::float64) {
    capacity.limit_digits(column.sized_type);
    capacity.is_unsigned = has(column.sized_type, "unsigned");
  } else if (kind == Kind::time || kind == Kind::timestamp || kind == Kind::instant) {
    const std::vector<std::int64_t> sizes = sizes_in(column.sized_type);
    capacity.decimals = sizes.empty() ? 0 : sizes[0];
    if (kind == Kind::instant) {
      capacity.range = {.least = 1, .greatest = server.last_timestamp, .zero_too = true};
    }
  } else if (column.type == "enum" || column.type == "set") {
    capacity.members = members_of(column.sized_type);
    capacity.is_set = column.type == "set";
  } else {
    capacity.max_characters = kind == Kind::binary ? Capacity::kUnbounded : characters;
    const bool bytes_as_sent = kind == Kind::binary || column.collation.starts_with("utf8");
    capacity.max_bytes = bytes_as_sent ? bytes : Capacity::kUnbounded;
    capacity.min_bytes = column.type == "binary" ? bytes : 0;
    capacity.parsed_json = kind == Kind::json && !server.is_mariadb;
  }
  return capacity;
}

void describe_comparisons(const Syntax& syntax, const SqlColumn& column, bool indexed,
                          WritableColumn& writable) {
  const Kind kind = column.column.kind;
  if (kind != Kind::text && kind != Kind::padded_text && kind != Kind::json && kind != Kind::other) {
    return;
  }
  const Wrapping as_bytes{.before = "CAST(CONVERT(", .after = " USING utf8mb4) AS BINARY)"};
  writable.exact_text = column.collation.starts_with("utf8")
                            ? fmt::format("CAST({} AS BINARY)", writable.name)
                            : as_bytes.before + writable.name + as_bytes.after;
  if (indexed) {
    writable.by_index = {.before = writable.name + " = "};
  }
  if (column.type.starts_with("inet")) {
    writable.round_trip = {.before = as_bytes.before + "CAST(",
                           .after = fmt::format(" AS {}){}", column.type, as_bytes.after)};
  } else if (ColumnLiteral(syntax, column).repertoire() == Repertoire::unknown) {
    writable.round_trip = as_bytes;
  }
}

// The catalog hides the rules of foreign keys from a user who may only read, but the definition shows them.
void describe_references(Session& session, const std::string& schema, const std::string& name,
                         const Relation& relation, WritableTable& writable) {
  const Dialect& dialect = *session.dialect;
  for (const TextRow& row : session.connection->execute(
           fmt::format("SELECT table_schema, table_name, constraint_name, referenced_column_name FROM "
                       "information_schema.key_column_usage WHERE referenced_table_schema = {} AND "
                       "referenced_table_name = {} ORDER BY 1 DESC, 2 DESC",
                       schema, name))) {
    const std::string definition =
        session.connection
            ->execute(fmt::format("SHOW CREATE TABLE {}.{}", dialect.quote(row[0]), dialect.quote(row[1])))
            .at(0)
            .at(1);
    const std::size_t start =
        std::min(definition.find("CONSTRAINT " + dialect.quote(row[2]) + " FOREIGN KEY"),
                 definition.find("CONSTRAINT " + enclosed(row[2], '"') + " FOREIGN KEY"));
    // Where the key is not found, any rule in the definition counts.
    const std::string rules =
        start == std::string::npos
            ? definition
            : definition.substr(start, definition.find("\n  CONSTRAINT ", start) - start);
    if (has(rules, "ON DELETE CASCADE") || has(rules, "ON DELETE SET")) {
      writable.followed_by = row[1];
    }
    if (has(rules, "ON UPDATE CASCADE") || has(rules, "ON UPDATE SET")) {
      writable.columns[place_of(relation, row[3])].followed_by = row[1];
    }
  }
}

// Keeps the modes that decide what the filter means.
std::string sql_mode(const std::string& current) {
  std::string mode = "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO";
  for (const std::string_view part :
       {"ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "PIPES_AS_CONCAT", "HIGH_NOT_PRECEDENCE"}) {
    mode += has(current, part) ? fmt::format(",{}", part) : "";
  }
  return mode;
}

Server server_of(const std::string& version) {
  std::pair<int, int> release;
  const char* const point =
      std::from_chars(version.data(), version.data() + version.size(), release.first).ptr;
  std::from_chars(point + 1, version.data() + version.size(), release.second);
  const bool is_mariadb = has(version, "MariaDB");
  const bool until_2106 = is_mariadb && release >= std::pair(11, 5);
  return {.is_mariadb = is_mariadb, .last_timestamp = range_of_bits(32, until_2106).greatest};
}

}  // namespace

void describe_mariadb(Session& session, const TableEntry& table, const Relation& relation,
                      WritableTable& writable) {
  Connection& connection = *session.connection;
  const Syntax syntax = session.dialect->syntax();
  const TextRow settings =
      connection.execute("SELECT DATABASE(), VERSION(), @@sql_mode, @@max_allowed_packet").at(0);
  const std::string schema = text_literal(syntax, table.schema.empty() ? settings[0] : table.schema);
  const std::string name = text_literal(syntax, table.name);
  const std::string is_table = fmt::format("table_schema = {} AND table_name = {}", schema, name);

  const std::vector<TextRow> engines = connection.execute(
      "SELECT engine, transactions FROM information_schema.tables JOIN information_schema.engines USING "
      "(engine) WHERE " +
      is_table);
  if (engines.empty() || engines[0][1] != "YES") {
    throw Error(
        fmt::format("its storage engine{} has no transactions, so a script that stopped would leave it "
                    "half changed",
                    engines.empty() ? "" : " " + engines[0][0]),
        "convert it with ALTER TABLE ... ENGINE = InnoDB");
  }

  const Server server = server_of(settings[1]);
  const std::vector<TextRow> indexed =
      connection.execute("SELECT column_name FROM information_schema.statistics WHERE " + is_table);
  for (const TextRow& row : connection.execute(
           "SELECT column_name, column_default IS NOT NULL, extra, generation_expression, "
           "character_maximum_length, character_octet_length FROM information_schema.columns WHERE " +
           is_table)) {
    const std::size_t place = place_of(relation, row[0]);
    const SqlColumn& column = relation.columns[place];
    WritableColumn& own = writable.columns[place];
    const std::string extra = ascii_lower(row[2]);
    own.has_default = row[1] == "1" || has(extra, "auto_increment") || column.type == "enum";
    own.generated = !row[3].empty();
    own.ticks = has(extra, "on update");
    own.capacity = capacity_of(column, server, count_in(row[4]).value_or(Capacity::kUnbounded),
                               count_in(row[5]).value_or(Capacity::kUnbounded));
    describe_comparisons(syntax, column, std::ranges::count(indexed, TextRow{row[0]}) != 0, own);
  }
  writable.uniques = uniques_in(
      relation,
      connection.execute(
          "SELECT index_name, column_name FROM information_schema.statistics WHERE non_unique = 0 AND " +
          is_table + " ORDER BY 1, seq_in_index"));
  describe_references(session, schema, name, relation, writable);
  writable.has_triggers = !connection
                               .execute(fmt::format("SELECT 1 FROM information_schema.triggers WHERE "
                                                    "event_object_schema = {} AND event_object_table = {}",
                                                    schema, name))
                               .empty();

  writable.opening = fmt::format(
      "SET NAMES utf8mb4;\n"
      "SET sql_mode = '{}', time_zone = '+00:00';\n"
      "SET foreign_key_checks = 1, unique_checks = 1, sql_auto_is_null = 0;\n"
      "START TRANSACTION;\n",
      sql_mode(settings[2]));
  writable.limited.emplace();
  writable.max_statement_bytes = count_in(settings[3]).value_or(Capacity::kUnbounded);
}

}  // namespace rowdiff::db
