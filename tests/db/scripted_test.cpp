#include <dlfcn.h>
#include <sqlext.h>

#include <filesystem>

#include "base/strings.h"
#include "db/reading.h"
#include "db/script.h"
#include "support/process.h"
#include "support/scratch_folder.h"

// A program of its own, since unixODBC settles on its list of drivers once per process.
namespace rowdiff::test {
namespace {

using namespace std::string_literals;

// Lists the scripted driver under the vendors' names, and no other.
void install(Script& script) {
  static const ScratchFolder folder;
  static UseScript* const use_script = [] {
    const std::string library = build_path("tests/db/libscripted_driver.so");
    std::string drivers;
    for (const auto& [name, file] : {std::pair{"ODBC Driver 17 for SQL Server", "libmsodbcsql-17.so"},
                                     {"ODBC Driver 18 for SQL Server", "libmsodbcsql-18.so"},
                                     {"FreeTDS", "libtdsodbc.so"},
                                     {"Oracle 23", "libsqora.so.23.1"},
                                     {"Db2", "libdb2o.so"},
                                     {"Other", "libother.so"}}) {
      std::filesystem::create_symlink(library, folder.path(file));
      drivers += fmt::format("[{}]\nDriver={}\n", name, folder.path(file));
    }
    folder.write("odbcinst.ini", drivers);
    folder.write("odbc.ini", "[legacy]\nDriver=FreeTDS\n");
    ::setenv("ODBCSYSINI", folder.path().c_str(), 1);
    return reinterpret_cast<UseScript*>(::dlsym(::dlopen(library.c_str(), RTLD_NOW), "use_script"));
  }();
  use_script(&script);
}

Answer text_answer(const std::string& start, const std::vector<ScriptedRow>& rows) {
  return {.start = start,
          .columns = std::vector<ScriptedColumn>(rows.at(0).size(), {.odbc_type = SQL_VARCHAR}),
          .rows = rows};
}

// The table t in the schemas app and other, whose first column is its key. Earlier `answers` go first.
Script script_of(const std::string& engine, std::vector<Answer> answers,
                 const std::vector<ScriptedColumn>& columns, const std::vector<ScriptedRow>& rows) {
  const std::string& key = columns[0].name;
  answers.push_back(text_answer("SQLTables", {{u"", u"other", u"t", u"TABLE", u""},
                                              {u"", u"app", u"t", u"TABLE", u""},
                                              {u"", u"sys", u"objects", u"VIEW", u""}}));
  answers.push_back(text_answer("SQLPrimaryKeys",
                                {{u"", u"app", u"t", std::u16string(key.begin(), key.end()), u"1", u"pk"}}));
  answers.push_back({.start = "SELECT", .columns = columns, .rows = rows});
  return {.engine = engine, .answers = answers};
}

Answer no_snapshots() { return {.start = "SELECT 1 FROM sys.databases", .columns = {{}}}; }

// One narrow character first, so that parts end in the middle of a surrogate pair.
std::u16string long_wide_text() {
  std::u16string text = u"é";
  while (text.size() < 30'000) {
    text += u"😀";
  }
  return text;
}

std::string long_text() { return "é" + replaced(std::string(15'000, 'x'), "x", "😀"); }

TEST_CASE("SQL Server: its own types, (max) values and snapshot") {
  for (const char* source : {"mssql://me:p;w@db.invalid:1444/shop?Encrypt=yes", "odbc:DSN=legacy"}) {
    Script script =
        script_of("Microsoft SQL Server",
                  {text_answer("SELECT 1 FROM sys.databases", {{u"1"}}),
                   text_answer("SELECT SCHEMA_NAME()", {{u"app"}})},
                  {{"id", SQL_BIGINT, "bigint", 19, false},
                   {"a]b", SQL_VARCHAR, "varchar", 1},
                   {"at", -154, "time", 16},
                   {"seen", -155, "datetimeoffset", 34},
                   {"price", SQL_DECIMAL, "money", 19},
                   {"guid", SQL_GUID, "uniqueidentifier", 36},
                   {"any", -150, "sql_variant", 8000},
                   {"place", -151, "udt", 0},
                   {"doc", -152, "xml", 0},
                   {"body", SQL_WVARCHAR, "nvarchar", 0},
                   {"photo", SQL_VARBINARY, "varbinary", 0}},
                  {{u"9007199254740993", u"é", u"01:02:03.1234567", u"2024-01-01 10:00:00.1234567 +02:00",
                    u"-.5000", u"A0B1C2D3-E4F5-4A6B-8C7D-9E0F1A2B3C4D", u"\xff", u"\x01", u"<é/>",
                    long_wide_text(), std::u16string(9000, 0)}});
    script.tells_total = false;
    install(script);
    {
      const Client client({.source = source});
      CHECK(client.database->tables("").size() == 2);
      const auto table = client.table();
      CHECK(key_of(*table) == "id");
      CHECK(kinds(*table) == "integer text time instant decimal uuid binary binary other text binary");
      CHECK((shown(read_rows(*table, {.key = {0, 1}, .in_key_order = true})) ==
             "9007199254740993|é|01:02:03.1234567|2024-01-01 "
             "10:00:00.1234567+02:00|-0.5000|A0B1C2D3-E4F5-4A6B-8C7D-9E0F1A2B3C4D|\xff|\x01|<é/>|" +
                 long_text() + "|" + std::string(9000, '\0')));
    }
    CHECK_HOLDS(script.log, source[0] == 'm'
                                ? "Driver=ODBC Driver 18 for SQL "
                                  "Server;Server=db.invalid,1444;Database=shop;UID=me;Encrypt=yes;PWD={p;w}\n"
                                : "DSN=legacy;ClientCharset=UTF-8\n");
    CHECK_HOLDS(script.log, "SET TEXTSIZE 2147483647\n");
    CHECK(script.log.find("ISOLATION LEVEL SNAPSHOT") < script.log.find("autocommit off"));
    CHECK_HOLDS(script.log,
                "CAST([app].[t].[a]]b] AS nvarchar(max)) COLLATE Latin1_General_100_BIN2\nrollback\n");
    CHECK(occurrences(script.log, "\ncommit") == 0);
  }
}

TEST_CASE("declared sizes give blocks, in which a cut value or a failed row is an error") {
  std::vector<ScriptedRow> rows(3000, {u"1", u"😀", std::nullopt, u"0.1"});
  const auto read = [&](bool fails_last_row) {
    Script script =
        script_of("Microsoft SQL Server", {no_snapshots(), text_answer("SELECT SCHEMA_NAME()", {{u"app"}})},
                  {{"id", SQL_INTEGER, "int", 10},
                   {"code", SQL_WCHAR, "nchar", 2},
                   {"on", SQL_BIT, "bit", 1},
                   {"f", SQL_REAL, "real", 24}},
                  rows);
    script.fails_last_row = fails_last_row;
    install(script);
    Rows result = read_rows(*Client({.source = "mssql://db.invalid/shop"}).table());
    CHECK_HOLDS(script.log, "blocks\n");
    CHECK(occurrences(script.log, "SNAPSHOT") == 0);
    return result;
  };
  const Rows result = read(false);
  CHECK(result.size() == 3000);
  CHECK(shown({result.back()}) == "1|😀|~|0.1");
  CHECK_HOLDS(failure_of([&] { read(true); }), "app.t: division by zero (SQLSTATE 22012)");
  rows[2000][1] = u"far too long";
  CHECK_HOLDS(failure_of([&] { read(false); }),
              "app.t: column \"code\": a value is longer than its type allows (SQLSTATE 01004)");
}

TEST_CASE("Oracle: numbers and times are spelled by the server, and the empty string is NULL") {
  Script script = script_of(
      "Oracle",
      {text_answer("SELECT SYS_CONTEXT", {{u"app"}}),
       text_answer("SELECT column_name",
                   {{u"SEEN", u"TIMESTAMP(6) WITH TIME ZONE"}, {u"F", u"BINARY_FLOAT"}})},
      {{"ID", SQL_FLOAT, "NUMBER", 38, false},
       {"DUE", SQL_TYPE_TIMESTAMP, "DATE", 19},
       {"SEEN", SQL_TYPE_TIMESTAMP, "TIMESTAMP", 26},
       {"F", SQL_REAL, "REAL", 7},
       {"X", SQL_DOUBLE, "BINARY_DOUBLE", 15},
       {"CODE", SQL_CHAR, "CHAR", 3},
       {"BODY", SQL_LONGVARCHAR, "CLOB", 4000}},
      {{u".12345678901234567890123456789012345678", u"2024-01-01 10:00:00", u"2024-01-01 08:00:00.123456789",
        u"0.1", u"0.30000000000000004", u"é  ", long_wide_text()}});
  install(script);
  const Client client({.source = "oracle://me@db.invalid/orcl", .password = "tiger"});
  {
    const auto table = client.table();
    CHECK(table->traits().empty_is_null);
    CHECK(kinds(*table) == "decimal timestamp instant float32 float64 padded_text(3) text");
    CHECK((shown(read_rows(*table)) == "0.12345678901234567890123456789012345678|2024-01-01 "
                                       "10:00:00|2024-01-01 08:00:00.123456789|0.1|0.30000000000000004|é|" +
                                           long_text()));
  }
  CHECK_HOLDS(script.log, "DBQ=//db.invalid:1521/orcl;UID=me;PWD=tiger;");
  CHECK_HOLDS(script.log, "NLS_NUMERIC_CHARACTERS = '.,'");
  CHECK_HOLDS(script.log, "autocommit off\nrollback\nSET TRANSACTION READ ONLY\n");
  CHECK_HOLDS(script.log,
              R"(SELECT TO_CHAR("app"."t"."ID", 'TM9'), TO_CHAR("app"."t"."DUE", 'YYYY-MM-DD HH24:MI:SS'))");
  read_rows(*client.query("SELECT * FROM t;"));
  CHECK_HOLDS(script.log, R"(TO_CHAR(SYS_EXTRACT_UTC(CAST(q."SEEN" AS TIMESTAMP(9) WITH TIME ZONE)))");
  CHECK_HOLDS(script.log, "FROM (SELECT * FROM t) q\n");
}

TEST_CASE("Db2: graphic strings, large objects and decimal floats") {
  for (const char* source : {"db2://me@db.invalid/sample", "odbc:Driver=Db2"}) {
    Script script = script_of("DB2/LINUXX8664", {text_answer("SELECT CURRENT SCHEMA", {{u"app     "}})},
                              {{"ID", -360, "DECFLOAT", 34},
                               {"G", -95, "GRAPHIC", 2},
                               {"V", -96, "VARGRAPHIC", 2},
                               {"B", -98, "BLOB", 1 << 20},
                               {"C", -99, "CLOB", 1 << 20},
                               {"D", -350, "DBCLOB", 1 << 20},
                               {"X", -370, "XML", 0}},
                              {{u"1.234567890123456789012345678901234E+6144", u"語 ", u"語 ", u"\0\xff"s,
                                long_wide_text(), u"\xd800", u"<é/>"}});
    install(script);
    const Client client({.source = source});
    const auto table = client.table();
    CHECK(kinds(*table) == "decimal padded_text(2) text binary text text other");
    CHECK((shown(read_rows(*table)) ==
           "1.234567890123456789012345678901234E+6144|語|語 |\0\xff|"s + long_text() + "|\xed\xa0\x80|<é/>"));
    CHECK_HOLDS(script.log, source[0] == 'd'
                                ? "Protocol=TCPIP;Hostname=db.invalid;Port=50000;Database=sample;UID=me\n"
                                : "Driver=Db2\n");
  }
}

TEST_CASE("an unknown driver's sizes are not believed, and a value that it cannot finish is an error") {
  Script script = script_of("Other", {}, {{"id", SQL_INTEGER, "int", 4}, {"v", SQL_VARCHAR, "varchar", 5}},
                            {{u"9007199254740993", std::u16string(70'000, 'x')}});
  install(script);
  const Client client({.source = "odbc:Driver=Other"});
  CHECK_HOLDS(failure_of([&] { client.table(); }), "any of app.t, other.t");
  CHECK((client.text("app.t") == "9007199254740993|" + std::string(70'000, 'x')));
  script.gives_rest = false;
  CHECK_HOLDS(failure_of([&] { client.text("app.t"); }), "column \"v\": the driver delivers only the start");
}

TEST_CASE("a driver's message loses the password that it repeats") {
  Script script{.refuses_login = true};
  install(script);
  for (const ConnectSettings& settings : {ConnectSettings{.source = "odbc:Driver=Other;Password={hun}};ter}"},
                                          {.source = "odbc:Driver=Other", .password = "hun};ter"},
                                          {.source = "db2://me:hun%7D;ter@db.invalid/d"},
                                          {.source = "mssql://db.invalid/d?AccessToken=hun%7D;ter"}}) {
    const std::string failure = failure_of([&] { const Client client(settings); });
    CHECK_HOLDS(failure, "={***} (SQLSTATE 28000)");
    CHECK(occurrences(failure, "hun") == 0);
  }
}

TEST_CASE("a missing driver is named by its package") {
  Script script;
  install(script);
  CHECK_HOLDS(
      failure_of([] { const Client client({.source = "postgresql://db.invalid/d", .odbc_only = true}); }),
      "odbc-postgresql");
  CHECK_HOLDS(failure_of([] { const Client client({.source = "mysql://db.invalid/d", .odbc_only = true}); }),
              "odbc-mariadb");
}

}  // namespace
}  // namespace rowdiff::test
