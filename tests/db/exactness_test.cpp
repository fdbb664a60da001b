#include "base/strings.h"
#include "db/reading.h"
#include "db/sql_text.h"

namespace rowdiff::test {
namespace {

using namespace std::string_literals;

struct TypeCase {
  std::string type;
  std::string kind;
  std::vector<std::pair<std::string, std::string>> values;  // as SQL, and as a cell
};

// Each type is read from a table and from a query, with a NULL after its values.
void check_types(Engine engine, const std::string& preamble, const std::vector<TypeCase>& cases) {
  const ScratchDatabase database(engine);
  std::string script = preamble;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    script += fmt::format("create table t{}(id int primary key, v {});", i, cases[i].type);
    for (std::size_t id = 0; id <= cases[i].values.size(); ++id) {
      script += fmt::format("insert into t{} values ({}, {});", i, id,
                            id < cases[i].values.size() ? cases[i].values[id].first : "null");
    }
  }
  database.execute(script);
  both_ways(database, [&](Client& client) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      std::string expected;
      for (const auto& value : cases[i].values) {
        expected += "~|" + value.second + "\n";
      }
      for (const bool query : {false, true}) {
        INFO(cases[i].type, std::string(query ? " in a query" : " in a table"));
        const auto source = query ? client.query(fmt::format("select id, v from t{} order by id", i))
                                  : client.table(fmt::format("t{}", i));
        CHECK(kinds(*source).substr(kinds(*source).find(' ') + 1) == cases[i].kind);
        CHECK(shown(read_rows(*source, {.wanted = {false, true}})) == expected + "~|~");
      }
    }
  });
}

// Values that read as they are written.
std::vector<std::pair<std::string, std::string>> same(std::initializer_list<std::string> texts) {
  std::vector<std::pair<std::string, std::string>> values;
  for (const std::string& text : texts) {
    values.emplace_back(db::enclosed(text, '\''), text);
  }
  return values;
}

TEST_CASE("PostgreSQL's values arrive exactly, whatever the database's settings") {
  check_types(
      Engine::postgresql,
      R"(select format('alter database %I set %s', current_database(), s) from unnest(array['timezone = ''Europe/Berlin''',
           'datestyle = German', 'extra_float_digits = -5', 'bytea_output = escape', 'intervalstyle = iso_8601',
           'client_encoding = LATIN1', 'standard_conforming_strings = off']) s \gexec
         create domain code as char(3); create domain strict_code as code; create type mood as enum ('sad');
         create type point2 as (x int, y int);)",
      {{"smallint", "integer", same({"-32768"})},
       {"bigint", "integer", same({"-9223372036854775808", "9223372036854775807"})},
       {"oid", "integer", same({"4294967295"})},
       {"bit(8)", "integer", {{"'00000101'", "5"}}},
       {"bit(70)", "integer", {{"'1'::bit(70)", "590295810358705651712"}, {"'0'::bit(70)", "0"}}},
       {"varbit", "other", same({"001", ""})},
       {"numeric", "decimal",
        same({"0", "0.000", "-0.00000000001", "1.50", "100000000", "10000.0001", "NaN", "Infinity",
              "-Infinity", "12345678901234567890123456789012345678901234567890.123456789"})},
       {"money", "decimal", same({"92233720368547758.07"})},
       {"real", "float32", same({"0.1", "16777215", "3.4028235e+38", "1e-45", "NaN", "-Infinity"})},
       {"float8", "float64",
        same({"0.30000000000000004", "1e-310", "-0", "100000", "1000000000000000", "1e+23", "1e-05", "0.0001",
              "Infinity"})},
       {"boolean", "boolean", same({"true", "false"})},
       {"text", "text", same({"", "NULL", "é😀", "a\r\nb\n", "it's \\ \t", "\x01\x02", " x ", "{fn x} ?"})},
       {"varchar", "text", same({std::string(300, 'v')})},
       {"char(4)", "padded_text(4)", {{"'ab'", "ab"}, {"''", ""}}},
       {"char(255)", "padded_text(255)", same({"ab"})},
       {"strict_code", "padded_text(3)", same({"a"})},
       {"bpchar", "text", same({"ab  "})},
       {"bytea", "binary", {{"'\\x00ff5c'", "\0\xff\\"s}, {"''", ""}}},
       {"date", "date",
        same({"2024-02-29", "infinity", "-infinity", "0044-03-15 BC", "0001-12-31 BC", "12345-01-01",
              "5874897-12-31", "4713-01-01 BC"})},
       {"time", "time", same({"24:00:00", "01:02:03.000004"})},
       {"timestamp", "timestamp",
        same({"1999-12-31 23:59:59.999999", "2000-01-10 10:00:00", "2024-01-01 00:00:00.5", "infinity",
              "-infinity", "0044-03-15 12:00:00 BC", "294276-12-31 23:59:59.999999"})},
       {"timestamptz", "instant",
        same({"2021-10-31 00:30:00+00", "2021-10-31 01:30:00.25+00", "0044-03-15 12:00:00+00 BC"})},
       {"timetz", "other", same({"01:02:03.000004+05:30"})},
       {"interval", "other", same({"1 year 2 mons -3 days +04:05:06.789012"})},
       {"uuid", "uuid", same({"a0b1c2d3-e4f5-4a6b-8c7d-9e0f1a2b3c4d"})},
       {"json", "json", same({R"({"b":1,  "a":2})", "null"})},
       {"jsonb", "json", same({"[1.10]"})},
       {"int[]", "other", same({"{1,NULL}"})},
       {"mood", "other", same({"sad"})},
       {"point2", "other", same({"(,)"})}});
}

TEST_CASE("PostgreSQL databases in other encodings") {
  const ScratchDatabase admin(Engine::postgresql);
  const std::string name = database_of(admin.source());
  for (const auto& [encoding, letter] : {std::pair{"latin1", "é"}, {"sql_ascii", "\xe9"}}) {
    admin.execute(fmt::format(R"(
        create database {0}{1} encoding {1} locale 'C' locale_provider libc template template0;
        \connect {0}{1}
        create table t as select repeat(E'\351', n) from unnest(array[1, 2000, 9000]) n;)",
                              name, encoding));
    std::string expected;
    for (const std::size_t size : {1, 2000, 9000}) {
      expected += replaced(std::string(size, 'x'), "x", letter) + "\n";
    }
    both_ways(admin.source() + encoding, [&](Client& client) { CHECK(client.text() + "\n" == expected); });
  }
}

TEST_CASE("a PostgreSQL table with more columns than a function takes") {
  const ScratchDatabase database(Engine::postgresql);
  std::vector<std::string> values;
  std::vector<std::string> cells;
  for (int i = 0; i < 1000; ++i) {
    values.push_back(fmt::format("{}::int as c{}", i % 7 == 0 ? "null" : std::to_string(i), i));
    cells.push_back(i % 7 == 0 ? "~" : std::to_string(i));
  }
  database.execute("create table t as select " + joined(values, ", "));
  both_ways(database, [&](Client& client) {
    CHECK(client.text() == joined(cells, "|"));
    CHECK(shown(read_rows(*client.query("table t"))) == joined(cells, "|"));
  });
}

TEST_CASE("MariaDB's values arrive exactly") {
  check_types(
      Engine::mariadb, "set time_zone = '+03:00', sql_mode = 'NO_BACKSLASH_ESCAPES';",
      {{"tinyint(1)", "integer", same({"2", "-128"})},
       {"bigint", "integer", same({"-9223372036854775808"})},
       {"bigint unsigned", "integer", same({"18446744073709551615"})},
       {"int unsigned", "integer", same({"4294967295"})},
       {"int(5) zerofill", "integer", same({"42", "0"})},
       {"year", "integer", {{"2024", "2024"}, {"0", "0"}}},
       {"bit(1)", "integer", {{"1", "1"}, {"0", "0"}}},
       {"bit(9)", "integer", {{"304", "304"}}},
       {"bit(64)", "integer", {{"18446744073709551615", "18446744073709551615"}}},
       {"decimal(65,25)", "decimal",
        same({"-1234567890123456789012345678901234567890.1234567890123456789012345"})},
       {"decimal(6,2) zerofill", "decimal", same({"0.50", "10.00"})},
       {"float", "float32", same({"0.1", "16777215", "16777214", "-1e-30"})},
       {"float(9,2)", "float32", same({"1234.56"})},
       {"double", "float64", same({"0.30000000000000004", "1e-310", "1.7976931348623157e+308"})},
       {"varchar(4)",
        "text",
        {{"'😀😀😀😀'", "😀😀😀😀"},
         {"''", ""},
         {"x'610062'", "a\0b"s},
         {"'a '", "a "},
         {"x'0d0a'", "\r\n"}}},
       {"varchar(2) character set latin1", "text", same({"é€"})},
       {"text", "text", {{"x'610062'", "a\0b"s}, {"''", ""}}},
       {"text character set latin1",
        "text",
        {{"repeat('€', 3000)", replaced(std::string(3000, 'x'), "x", "€")}}},
       {"char(4)", "padded_text(4)", {{"'ab '", "ab"}}},
       {"binary(2)", "binary", {{"x'ff'", "\xff\0"s}}},
       {"blob", "binary", {{"x'00ff'", "\0\xff"s}, {"''", ""}}},
       {"point", "binary", {{"point(0, 0)", "\0\0\0\0\1\1"s + std::string(19, '\0')}}},
       {"date", "date", same({"0000-00-00", "2024-00-05", "9999-12-31"})},
       {"time", "time", same({"838:59:59", "-00:00:01"})},
       {"time(6)", "time", same({"-01:02:03.500000"})},
       {"datetime(3)", "timestamp",
        same({"0000-00-00 00:00:00.000", "2024-01-01 00:00:00.000", "2024-01-01 01:02:03.450"})},
       {"timestamp(6) null", "instant", {{"'2024-01-01 03:00:00.000001'", "2024-01-01 00:00:00.000001"}}},
       {"uuid", "uuid", same({"a0b1c2d3-e4f5-4a6b-8c7d-9e0f1a2b3c4d"})},
       {"json", "json", same({R"({"b":1,  "a":2})"})},
       {"enum('a','it''s')", "other", same({"it's"})},
       {"set('a','b')", "other", same({"a,b", ""})},
       {"inet6", "other", same({"2001:db8::1"})}});
}

TEST_CASE("MariaDB's expressions arrive exactly") {
  both_ways(ScratchDatabase(Engine::mariadb), [](Client& client) {
    const auto query = client.query(
        "select null, 1 / 3, 1e0 / 3, ~0, timediff('10:00:00.5', '11:00'), from_unixtime(1.25), "
        "length(group_concat(repeat('x', 1000))) from seq_1_to_2000");
    CHECK(shown(read_rows(*query)) ==
          "~|0.3333|0.3333333333333333|18446744073709551615|-00:59:59.5|1970-01-01 00:00:01.25|2001999");
  });
}

TEST_CASE("SQLite's values arrive exactly, each in its storage class") {
  for (const char* encoding : {"UTF-8", "UTF-16le"}) {
    check_types(Engine::sqlite, fmt::format("pragma encoding = '{}';", encoding),
                {{"integer",
                  "dynamic",
                  {{"-9223372036854775808", "i:-9223372036854775808"},
                   {"'abc'", "abc"},
                   {"''", ""},
                   {"1.5", "r:1.5"},
                   {"x'41'", "b:A"}}},
                 {"real",
                  "dynamic",
                  {{"0.1 + 0.2", "r:0.30000000000000004"},
                   {"1.7976931348623157e308", "r:1.7976931348623157e+308"},
                   {"5e-324", "r:5e-324"},
                   {"-9e999", "r:-Infinity"},
                   {"3", "r:3"}}},
                 {"varchar(2)",
                  "dynamic",
                  {{"'X''41'''", "X'41'"},
                   {"'é😀 longer '", "é😀 longer "},
                   {"'\"'", "\""},
                   {"'é' || char(0, 10, 31) || '\"\\n'", "é\0\n\x1f\"\\n"s}}},
                 {"datetime",
                  "dynamic",
                  {{"'2024-01-01 10:00+02:00'", "2024-01-01 10:00+02:00"},
                   {"'junk'", "junk"},
                   {"1700000000", "i:1700000000"}}},
                 {"", "dynamic", {{"x''", "b:"}, {"x'00ff'", "b:\0\xff"s}, {"'1'", "1"}, {"-0.0", "r:0"}}}});
  }
  check_types(Engine::sqlite, "",
              {{"text",
                "dynamic",
                {{"cast(x'61ff62' as text)",
                  "a\xff"
                  "b"},
                 {"cast(x'ff00' as text)", "\xff\0"s}}}});
}

TEST_CASE("an engine without a dialect: Virtuoso's values arrive exactly") {
  check_types(
      Engine::virtuoso, "",
      {{"bigint", "integer", {{"9007199254740993", "9007199254740993"}, {"-1", "-1"}}},
       {"decimal(35,5)",
        "decimal",
        {{"cast('123456789012345678901234567890.5' as decimal)", "123456789012345678901234567890.5"}}},
       {"real", "float32", {{"0.1", "0.1"}, {"16777215", "16777215"}}},
       {"double precision", "float64", {{"0.1e0 + 0.2e0", "0.30000000000000004"}}},
       {"varchar(20)", "text", same({"é😀", "", "a "})},
       {"long varchar",
        "text",
        {{"repeat('ab', 50000)", replaced(std::string(50000, 'x'), "x", "ab")}, {"''", ""}}},
       {"varchar", "text", {{"repeat('ab', 1000)", replaced(std::string(1000, 'x'), "x", "ab")}}},
       {"nvarchar(9)", "text", {{"N'\\xe9\\x20ac'", "é€"}}},
       {"long nvarchar",
        "text",
        {{"charset_recode(repeat('é😀', 5000), 'UTF-8', '_WIDE_')",
          replaced(std::string(5000, 'x'), "x", "é😀")}}},
       {"varbinary(9)", "binary", {{"0x00ff", "\0\xff"s}}},
       {"long varbinary", "binary", {{"repeat('z', 70000)", std::string(70000, 'z')}}},
       {"date", "date", {{"stringdate('2024-02-29')", "2024-02-29"}}},
       {"datetime",
        "timestamp",
        {{"stringdate('2024-01-02 03:04:05.123456')", "2024-01-02 03:04:05.123456"}}}});
}

TEST_CASE("long values arrive whole among short ones") {
  std::vector<std::size_t> sizes{3, 5'000'000, 0};
  for (const std::size_t edge : {256, 2048, 4096, 8192, 16384}) {
    for (std::size_t size = edge - 24; size <= edge + 2; ++size) {
      sizes.push_back(size);
    }
  }
  for (const Engine engine : kDialectEngines) {
    const ScratchDatabase database(engine);
    std::string script = fmt::format("create table t(id int primary key, v {}, n int);",
                                     engine == Engine::mariadb ? "longtext" : "text");
    std::vector<std::string> expected;
    for (const std::size_t size : sizes) {
      expected.push_back(std::string(size, 'x') + "é😀" + std::to_string(size));
      script += fmt::format("insert into t values ({}, '{}', 7);", expected.size(), expected.back());
    }
    database.execute(script);
    both_ways(database, [&](Client& client) {
      for (const bool query : {false, true}) {
        const Rows rows = read_rows(*(query ? client.query("select * from t") : client.table()),
                                    {.key = {0}, .in_key_order = true});
        REQUIRE(rows.size() == expected.size());
        for (std::size_t i = 0; i < rows.size(); ++i) {
          CHECK_MESSAGE((rows[i][1].bytes == expected[i] && rows[i][2].bytes == "7"), sizes[i]);
        }
      }
    });
  }
}

}  // namespace
}  // namespace rowdiff::test
