#include <bit>
#include <chrono>
#include <cmath>
#include <deque>
#include <random>

#include "db/reading.h"
#include "row/rule_options.h"
#include "support/process.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

constexpr std::array kEngines{Engine::sqlite, Engine::postgresql, Engine::mariadb, Engine::virtuoso};
constexpr std::size_t kPairs = 150;

using PerEngine = std::array<std::string, kEngines.size()>;

struct Value {
  std::string text;  // as a file would hold it
  PerEngine sql;
};

// Makes a value from random bits, of which the lowest always matters.
struct Type {
  PerEngine declared;  // empty where an engine has no such type
  std::function<Value(std::uint64_t)> make;
};

Value as_number(const std::string& text) { return {text, {text, text, text, text}}; }

Value as_string(const std::string& text, std::string_view virtuoso_function) {
  const std::string sql = "'" + text + "'";
  return {text, {sql, sql, sql, fmt::format("{}({})", virtuoso_function, sql)}};
}

std::string each_byte(std::string_view bytes, std::string_view format) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += fmt::format(fmt::runtime(format), byte);
  }
  return text;
}

Value integer(std::uint64_t bits) {
  const std::int64_t half = static_cast<std::int64_t>(bits) >> 1 >> (bits >> 2 & 63);
  return as_number(std::to_string((2 * half) + static_cast<int>(bits & 1)));
}

Value decimal(std::uint64_t bits) {
  const std::string digits = fmt::format("{}{}.{:012}", (bits & 2) == 0 ? "" : "-", bits >> 1 >> (bits >> 58),
                                         bits % 1'000'000'000'000);
  return {digits, {"'" + digits + "'", digits, digits, "cast('" + digits + "' as decimal)"}};
}

Value boolean(std::uint64_t bits) {
  const std::string digit = std::to_string(bits & 1);
  return {digit, {digit, "'" + digit + "'", digit, digit}};
}

Value float64(std::uint64_t bits) {
  auto value = std::bit_cast<double>(bits);
  value = std::isfinite(value) ? value : std::bit_cast<double>(bits >> 2 << 1 | (bits & 1));
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  const std::string exact = fmt::format("{:.17e}", value);
  // SQLite does not read every decimal as the nearest double.
  return {fmt::format("{}", value),
          {fmt::format("ieee754({}, {})", mantissa, exponent - 53), "'" + exact + "'", exact, exact}};
}

Value float32(std::uint64_t bits) {
  const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits) & ~(1U << 23));
  const std::string exact = fmt::format("{:.17e}", double{value});
  return {fmt::format("{}", value), {"", "'" + exact + "'", exact, exact}};
}

Value text(std::uint64_t bits) {
  constexpr std::array kParts{"a", "Z", " ", "\t", "\r\n", "'",    "\"",   "\\",
                              ",", "%", "é", "€",  "😀",   "\x01", "NULL", "\\N"};
  std::string value = "x";
  for (std::uint64_t rest = bits >> 1 >> (bits >> 58); rest != 0; rest >>= 4) {
    value += kParts.at(rest & 15);
  }
  value += (bits & 1) == 0 ? ' ' : '!';
  const std::string hex = each_byte(value, "{:02x}");
  return {value,
          {"cast(x'" + hex + "' as text)", "convert_from('\\x" + hex + "', 'UTF8')",
           "_utf8mb4 x'" + hex + "'", "'" + each_byte(value, "\\{:03o}") + "'"}};
}

Value binary(std::uint64_t bits) {
  const std::string hex = fmt::format("{:016x}00{:02x}", bits >> 1, bits & 1);
  return {"\\x" + hex, {"x'" + hex + "'", "'\\x" + hex + "'", "x'" + hex + "'", "0x" + hex}};
}

std::string date(std::uint64_t bits) {
  using namespace std::chrono;
  const year_month_day day(sys_days(year(1600) / 1 / 1) + days(bits % 3'000'000));
  return fmt::format("{}-{:02}-{:02}", int{day.year()}, unsigned{day.month()}, unsigned{day.day()});
}

std::string time_of_day(std::uint64_t bits) {
  const std::uint64_t seconds = bits / 1'000'000;
  return fmt::format("{:02}:{:02}:{:02}.{:06}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60,
                     bits % 1'000'000);
}

Value instant(std::uint64_t bits) {
  const std::string utc = fmt::format("20{:02}-10-31 {}", (bits >> 40) % 38, time_of_day(bits));
  return {utc + "Z", {"'" + utc + "Z'", "'" + utc + "Z'", "'" + utc + "'", ""}};
}

Value uuid(std::uint64_t bits) {
  return as_string(
      fmt::format("{:08x}-{:04x}-4{:03x}-a000-{:012x}", bits >> 32, bits >> 48, bits >> 52, bits << 16 >> 16),
      "");
}

std::vector<Type> types() {
  return {
      {{"integer", "bigint", "bigint", "bigint"}, integer},
      {{"integer", "int", "int", "int"},
       [](auto bits) { return as_number(std::to_string(std::int32_t(bits))); }},
      {{"", "numeric", "bigint unsigned", "decimal(20,0)"},
       [](auto bits) { return as_number(std::to_string(bits)); }},
      {{"text", "numeric", "decimal(40,12)", "decimal(38,12)"}, decimal},
      {{"real", "float8", "double", "double precision"}, float64},
      {{"", "real", "float", "real"}, float32},
      {{"boolean", "boolean", "bit(1)", "smallint"}, boolean},
      {{"text", "text", "text", "varchar"}, text},
      {{"blob", "bytea", "varbinary(10)", "varbinary(10)"}, binary},
      {{"date", "date", "date", "date"}, [](auto bits) { return as_string(date(bits), "stringdate"); }},
      {{"time", "time", "time(6)", "time"},
       [](auto bits) { return as_string(time_of_day(bits), "stringtime"); }},
      {{"datetime", "timestamp", "datetime(6)", "datetime"},
       [](auto bits) { return as_string(date(bits >> 40) + " " + time_of_day(bits), "stringdate"); }},
      {{"text", "timestamptz", "timestamp(6) null", ""}, instant},
      {{"text", "uuid", "uuid", "varchar"}, uuid},
      {{"text", "jsonb", "json", "varchar"},
       [](auto bits) { return as_string(fmt::format(R"({{"long":[{}],"a":null}})", bits), ""); }},
  };
}

struct Stored {
  std::string name;
  std::vector<Column> columns;  // one per type; without a name where the engine lacks it
  SourceTraits traits;
  Rows rows;
};

Stored stored_in(std::size_t engine, const std::vector<Type>& all,
                 const std::vector<std::vector<Value>>& values) {
  const ScratchDatabase database(kEngines.at(engine));
  std::string script = database.engine() == Engine::mariadb ? "set time_zone = '+00:00';" : "";
  script += "create table t(id int primary key";
  for (std::size_t type = 0; type < all.size(); ++type) {
    script += fmt::format(", c{} {}", type,
                          all[type].declared[engine].empty() ? "int" : all[type].declared[engine]);
  }
  script += ");";
  for (std::size_t row = 0; row < values.size(); ++row) {
    script += fmt::format("insert into t values ({}", row);
    for (std::size_t type = 0; type < all.size(); ++type) {
      script += ", " + (all[type].declared[engine].empty() ? "null" : values[row][type].sql[engine]);
    }
    script += ");\n";
  }
  database.execute(script);

  Stored stored{.name = std::string(name_of(database.engine()))};
  both_ways(database, [&](Client& client) {
    const auto table = client.table();
    Rows rows = read_rows(*table, {.key = {0}, .in_key_order = true});
    CHECK_MESSAGE((stored.rows.empty() || stored.rows == rows), "the lane and ODBC give different bytes");
    stored.rows = std::move(rows);
    stored.columns = table->schema().columns;
    stored.traits = table->traits();
  });
  REQUIRE(stored.rows.size() == values.size());
  for (std::size_t type = 0; type < all.size(); ++type) {
    stored.columns[type + 1].name = all[type].declared[engine].empty() ? "" : "v";
  }
  return stored;
}

Stored as_file(const std::vector<std::vector<Value>>& values) {
  Stored stored{.name = "a file", .columns = std::vector(values[0].size() + 1, Column{.name = "v"})};
  for (const std::vector<Value>& row : values) {
    std::vector<OwnedCell>& cells = stored.rows.emplace_back(1);
    for (const Value& value : row) {
      cells.push_back({.bytes = value.text, .tag = Tag::plain});
    }
  }
  return stored;
}

void check_column(const Stored& a, const Stored& b, std::size_t column) {
  Pairing pairing{.columns = {{.a = a.columns[column], .b = b.columns[column]}}};
  const SpellingOptions spelling;
  assign_rules(pairing, {}, {.spelling = spelling, .traits = a.traits},
               {.spelling = spelling, .traits = b.traits});
  const auto verdict = [&](const OwnedCell& one, const OwnedCell& other) {
    Buffer padded;
    padded.append(one.bytes + other.bytes);
    return pairing.columns[0].rule.compare(Cell::of(padded.view().substr(0, one.bytes.size()), one.tag),
                                           Cell::of(padded.view().substr(one.bytes.size()), other.tag));
  };
  for (std::size_t row = 0; row < a.rows.size(); ++row) {
    const OwnedCell& cell = a.rows[row][column];
    const OwnedCell& same = b.rows[row][column];
    const OwnedCell& neighbour = b.rows[row ^ 1][column];
    if (verdict(cell, same) != Verdict::equal || verdict(cell, neighbour) != Verdict::different) {
      FAIL_CHECK(fmt::format("{} has [{}]; {} has [{}], and [{}] one bit away", a.name, cell.bytes, b.name,
                             same.bytes, neighbour.bytes));
      return;
    }
  }
}

TEST_CASE("random values are equal in every engine and a file, and differ after a change of one bit") {
  const std::vector<Type> all = types();
  std::mt19937_64 random(20270102);
  std::vector<std::vector<Value>> values(2 * kPairs);
  for (std::size_t row = 0; row < values.size(); row += 2) {
    for (const Type& type : all) {
      const std::uint64_t bits = random();
      values[row].push_back(type.make(bits));
      values[row + 1].push_back(type.make(bits ^ 1));
    }
  }
  std::vector<Stored> places{as_file(values)};
  for (std::size_t engine = 0; engine < kEngines.size(); ++engine) {
    places.push_back(stored_in(engine, all, values));
  }
  for (std::size_t a = 0; a < places.size(); ++a) {
    for (std::size_t b = a; b < places.size(); ++b) {
      for (std::size_t column = 1; column <= all.size(); ++column) {
        if (!places[a].columns[column].name.empty() && !places[b].columns[column].name.empty()) {
          check_column(places[a], places[b], column);
        }
      }
    }
  }
}

TEST_CASE("the program compares an engine without a dialect with each of the others and a file") {
  const auto script = [](std::string_view note, int last) {
    return fmt::format(
        "create table t(id bigint primary key, amount decimal(9,2), note varchar(9)); insert into t values "
        "(9007199254740993, 1.5, 'same');"
        "insert into t values (2, null, '{}'); insert into t values ({}, 0, '');",
        note, last);
  };
  const ScratchDatabase virtuoso(Engine::virtuoso);
  virtuoso.execute(script("old", 3));
  const ScratchFolder folder;
  std::vector<std::string> others{
      folder.write("t.csv", "id,amount,note\n9007199254740993,1.50,same\n2,,new\n4,0,\"\"\n")};
  std::deque<ScratchDatabase> databases;
  for (const Engine engine : kDialectEngines) {
    databases.emplace_back(engine).execute(script("new", 4));
    others.push_back(databases.back().source());
  }
  for (const std::string& other : others) {
    const Outcome outcome =
        run({.arguments = {build_path("rowdiff"), virtuoso.source(), other, "-t", "t", "-f", "cells"}});
    CHECK_MESSAGE(outcome.out == "diff,ID,column,a,b\nchanged,2,NOTE,old,new\nonly_a,3,,,\nonly_b,4,,,\n",
                  other, outcome.err);
    CHECK(outcome.status == 1);
  }
}

}  // namespace
}  // namespace rowdiff::test
