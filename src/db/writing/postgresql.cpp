#include <fmt/core.h>

#include "base/strings.h"
#include "db/literal.h"
#include "db/sql_text.h"
#include "db/writing/writable_table.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kLongestName = 63;
constexpr std::int64_t kMoneyDigits = 19;

template <class Integer>
Capacity::Range range_of() {
  return {.least = std::numeric_limits<Integer>::min(), .greatest = std::numeric_limits<Integer>::max()};
}

Capacity capacity_of(const SqlColumn& column, bool characters_are_bytes) {
  Capacity capacity;
  const std::string& type = column.type;
  const std::vector<std::int64_t> sizes = sizes_in(column.sized_type);
  if (type == "smallint") {
    capacity.range = range_of<std::int16_t>();
  } else if (type == "integer") {
    capacity.range = range_of<std::int32_t>();
  } else if (type == "bigint") {
    capacity.range = range_of<std::int64_t>();
  } else if (type == "oid") {
    capacity.range = range_of<std::uint32_t>();
  } else if (type == "numeric") {
    capacity.limit_digits(column.sized_type);
  } else if (type == "name") {
    capacity.max_bytes = kLongestName;
  } else if (type == "jsonb") {
    capacity.parsed_json = true;
  } else if (!sizes.empty() && (type == "character" || type == "character varying")) {
    (characters_are_bytes ? capacity.max_bytes : capacity.max_characters) = sizes[0];
  } else if (type.starts_with("time") && column.column.kind != Kind::other) {
    capacity.decimals = sizes.empty() ? kMostSecondDecimals : sizes[0];
  }
  return capacity;
}

// Takes over the settings that the rows were read under, which decide how other types are spelled and what
// the filter means.
std::string settings(Session& session, bool has_money) {
  std::string sql = "SET LOCAL client_encoding = 'UTF8';\n";
  for (const TextRow& row : session.connection->execute(fmt::format(
           "SELECT name, current_setting(name) FROM unnest(ARRAY['standard_conforming_strings', 'timezone', "
           "'datestyle', 'intervalstyle', 'extra_float_digits', 'bytea_output'{}]) name",
           has_money ? ", 'lc_monetary'" : ""))) {
    sql += fmt::format("SET LOCAL {} = {};\n", row[0], text_literal(session.dialect->syntax(), row[1]));
  }
  std::vector<std::string> path;
  for (const TextRow& row : session.connection->execute("SELECT unnest(current_schemas(false))::text")) {
    path.push_back(session.dialect->quote(row[0]));
  }
  return sql + fmt::format("SET LOCAL search_path = {};\n", path.empty() ? "''" : joined(path, ", "));
}

void describe_comparisons(const SqlColumn& column, bool deterministic, bool indexed,
                          WritableColumn& writable) {
  const Kind kind = column.column.kind;
  const bool unsized_char = column.type == "character" && kind == Kind::text;
  if (kind != Kind::other && kind != Kind::json && column.type != "citext" && deterministic &&
      !unsized_char) {
    return;
  }
  writable.exact_text = replaced(column.value, column.reference, writable.name) + " COLLATE \"C\"";
  if (indexed) {
    // A domain over an enum has no = of its own, and a bare literal is no value of a composite type.
    const bool domain = column.column.declared != column.sized_type;
    writable.by_index = {
        .before = (domain ? fmt::format("CAST({} AS {})", writable.name, column.sized_type) : writable.name) +
                  " = CAST(",
        .after = fmt::format(" AS {})", column.sized_type)};
  }
}

void describe_columns(Session& session, const Relation& relation, const std::string& id,
                      WritableTable& table) {
  const Syntax syntax = session.dialect->syntax();
  for (
      const TextRow& row : session.connection->execute(fmt::format(
          "SELECT attname, (atthasdef OR attidentity <> '' OR typdefault IS NOT NULL)::int, (attgenerated <> "
          "'')::int, (attidentity = 'a')::int, coalesce(collisdeterministic, true)::int, EXISTS (SELECT FROM "
          "pg_index JOIN pg_class i ON i.oid = indexrelid JOIN pg_am m ON m.oid = i.relam WHERE indrelid = "
          "attrelid AND attnum = ANY (indkey[:indnkeyatts - 1]) AND amname IN ('btree', 'hash'))::int, "
          "typnotnull::int FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_collation c ON "
          "c.oid = attcollation WHERE attrelid = {} AND attnum > 0 AND NOT attisdropped",
          id))) {
    const std::size_t place = place_of(relation, row[0]);
    const SqlColumn& column = relation.columns[place];
    WritableColumn& writable = table.columns[place];
    writable.has_default = row[1] == "1";
    writable.generated = row[2] == "1";
    writable.identity_always = row[3] == "1";
    writable.nullable = writable.nullable && row[6] == "0";
    writable.capacity = capacity_of(column, syntax.encoding == "SQL_ASCII");
    describe_comparisons(column, row[4] == "1", row[5] == "1", writable);

    const Kind kind = column.column.kind;
    if (column.type == "money") {
      const auto decimals = count_in(session.connection->execute("SELECT scale(0::money::numeric)").at(0)[0]);
      writable.capacity.decimals = decimals.value_or(0);
      writable.capacity.whole_digits = kMoneyDigits - *writable.capacity.decimals;
    } else if (kind == Kind::other) {
      for (const TextRow& label : session.connection->execute(
               fmt::format("SELECT enumlabel FROM pg_enum WHERE enumtypid = {}::regtype",
                           text_literal(syntax, column.type)))) {
        writable.capacity.members = std::move(writable.capacity.members).value_or(std::vector<std::string>());
        writable.capacity.members->push_back(label[0]);
      }
      if (!writable.capacity.members) {
        // The value is read back by the expression that reads the column.
        const std::size_t at = column.value.find(column.reference);
        writable.round_trip = {.before = column.value.substr(0, at) + "CAST(",
                               .after = fmt::format(" AS {}){}", column.sized_type,
                                                    column.value.substr(at + column.reference.size()))};
      }
    } else if (ColumnLiteral(syntax, column).repertoire() == Repertoire::unknown &&
               (kind == Kind::text || kind == Kind::padded_text || kind == Kind::json)) {
      writable.round_trip.emplace();  // the server rejects a statement with a character that it lacks
    }
  }
}

}  // namespace

void describe_postgresql(Session& session, const Relation& relation, WritableTable& writable) {
  const std::string id = text_literal(session.dialect->syntax(), relation.from) + "::regclass";
  const std::string family = fmt::format(
      "WITH RECURSIVE family(id) AS (SELECT {}::oid UNION SELECT inhrelid FROM pg_inherits JOIN family ON "
      "inhparent = id) ",
      id);
  for (const TextRow& row : session.connection->execute(
           family + "SELECT relkind, relhassubclass::int, (relhasrules OR EXISTS (SELECT FROM pg_trigger "
                    "WHERE tgrelid = id AND NOT tgisinternal AND tgenabled IN ('O', 'A')))::int FROM family "
                    "JOIN pg_class c ON c.oid = id")) {
    if (row[0] != "r" && row[0] != "p") {
      throw Error("it is a foreign table, or has one as a part", "compare the table where it is stored");
    }
    writable.keys_hold = writable.keys_hold && !(row[0] == "r" && row[1] == "1");
    writable.has_triggers = writable.has_triggers || row[2] == "1";
  }
  describe_columns(session, relation, id, writable);
  writable.uniques = uniques_in(
      relation, session.connection->execute(fmt::format(
                    "SELECT indexrelid::text, attname FROM pg_index CROSS JOIN unnest(indkey[:indnkeyatts - "
                    "1]) number LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number WHERE "
                    "indrelid = {} AND indisunique AND indimmediate AND indpred IS NULL ORDER BY 1, number",
                    id)));
  for (const TextRow& row : session.connection->execute(
           family +
           fmt::format(
               "SELECT conrelid::regclass::text, (confdeltype IN ('c', 'n', 'd'))::int, (confupdtype IN "
               "('c', 'n', 'd') AND attname IN (SELECT attname FROM pg_attribute WHERE attrelid = {}))::int, "
               "attname FROM family JOIN pg_constraint ON confrelid = id JOIN pg_attribute ON attrelid = id "
               "AND attnum = ANY (confkey) WHERE contype = 'f' ORDER BY 1 DESC",
               id))) {
    if (row[1] == "1") {
      writable.followed_by = row[0];
    }
    if (row[2] == "1") {
      writable.columns[place_of(relation, row[3])].followed_by = row[0];
    }
  }

  const bool has_money = std::ranges::count(relation.columns, "money", &SqlColumn::type) != 0;
  // A held cursor is run at the end of its transaction, so this one foils a client that ends it on its own.
  writable.opening =
      "BEGIN;\n" + settings(session, has_money) +
      "SET CONSTRAINTS ALL DEFERRED;\n"
      "DECLARE unfinished CURSOR WITH HOLD FOR SELECT current_setting('this script was cut short');\n";
  writable.closing = "CLOSE unfinished;\n" + writable.closing;
  writable.limited = {
      .before = fmt::format("(tableoid, ctid) IN (SELECT tableoid, ctid FROM {} WHERE ", relation.from),
      .after = ")"};
}

}  // namespace rowdiff::db
