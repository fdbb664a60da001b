// What a careless checksum would miss, or fail to rule out.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "checksum/both_methods.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

constexpr int kPlainRows = 300;

// A table t with an id, these columns and these rows. The rows share a group, and many rows of NULLs follow.
class Table : public ScratchDatabase {
 public:
  Table(Engine engine, std::string_view columns, std::string_view rows) : ScratchDatabase(engine) {
    execute(
        fmt::format("create table t (id int primary key, {}); insert into t values {}; "
                    "insert into t (id) select 1000 + seq from {}",
                    columns, rows, series(engine, kPlainRows)));
  }
};

template <class Work>
void for_each_pairing(Work work) {
  work(kPostgresql, kPostgresql);
  work(kPostgresql, kMariadb);
  work(kMariadb, kMariadb);
}

void expect_changed(const ScratchDatabase& a, const ScratchDatabase& b, std::uint64_t changed,
                    Words options = {}) {
  options.emplace_back("--table=t");
  const Answer answer = compare_both_ways(a, b, options);
  CHECK_MESSAGE(answer.by_checksums(), answer.outcome.err);
  CHECK(answer.count("changed") == changed);
}

void expect_all_ruled_out(const ScratchDatabase& a, const ScratchDatabase& b) {
  const Answer answer = compare_both_ways(a, b, {"--table=t"});
  CHECK_MESSAGE(answer.says(fmt::format("ruled out {} rows", answer.count("rows_a"))), answer.outcome.err);
}

void expect_merge(const Answer& answer, std::string_view reason) {
  CHECK_FALSE(answer.by_checksums());
  CHECK_MESSAGE(answer.says(reason), answer.outcome.err);
}

}  // namespace

TEST_CASE("rows that weak hashes and plain concatenation confuse") {
  struct Trap {
    std::string_view a;
    std::string_view b;
    std::uint64_t changed = 1;
  };
  const std::vector<Trap> traps{
      {"(1, 'ab', 'c', 0, 0)", "(1, 'a', 'bc', 0, 0)"},
      {"(1, 'a|', 'b', 0, 0)", "(1, 'a', '|b', 0, 0)"},
      {"(1, '', '1:a', 0, 0)", "(1, '0:', 'a', 0, 0)"},
      {"(1, null, 'a', 0, 0)", "(1, '', 'a', 0, 0)"},
      {"(1, null, 'a', 0, 0)", "(1, 'a', null, 0, 0)"},
      {"(1, 'a', 'a', null, 1)", "(1, 'a', 'a', 1, null)"},
      {"(1, 'a', 'a', 1, 23)", "(1, 'a', 'a', 12, 3)"},
      {"(1, 'a', 'a', 0, null)", "(1, 'a', 'a', 0, 0)"},
      {"(1, 'a', 'a', 0, 5.25)", "(1, 'a', 'a', 0, -5.25)"},
      {"(1, 'a', 'a', 1, 0)", "(1, 'a', 'a', 4294967296, 0)"},
      {"(1, 'a', 'a', 0, 0)", "(1, 'A', 'a ', 0, 0)"},
      {"(1, 'ab', '', 0, 0), (2, 'cd', '', 0, 0)", "(1, 'cd', '', 0, 0), (2, 'ab', '', 0, 0)", 2}};
  for (const Trap& trap : Share().of(traps)) {
    INFO(trap.a, " against ", trap.b);
    for_each_pairing([&](Engine a, Engine b) {
      constexpr std::string_view kColumns = "p text, q text, m bigint, n decimal(6,2)";
      expect_changed(Table(a, kColumns, trap.a), Table(b, kColumns, trap.b), trap.changed);
    });
  }
}

TEST_CASE("values that a server's own text cuts short") {
  expect_changed(Table(kMariadb, "x float", "(1, 16777215)"), Table(kMariadb, "x float", "(1, 16777216)"), 1);
  expect_changed(Table(kPostgresql, "x timestamp", "(1, '0044-03-15 BC')"),
                 Table(kMariadb, "x datetime", "(1, '0044-03-15')"), 1);
  expect_changed(Table(kPostgresql, "x timestamp", "(1, 'infinity')"),
                 Table(kPostgresql, "x timestamp", "(1, null)"), 1);
  expect_changed(Table(kPostgresql, "x char(3)", "(1, 'a')"), Table(kMariadb, "x text", "(1, 'a ')"), 1);
  for_each_pairing([](Engine a, Engine b) {
    const auto long_text = [](Engine engine, char last) {
      return Table(engine, engine == kMariadb ? "x longtext" : "x text",
                   fmt::format("(1, concat(repeat('x', 2000000), '{}'))", last));
    };
    expect_changed(long_text(a, 'a'), long_text(b, 'b'), 1);
  });
}

// This also takes sums without loss: as a double, MariaDB's would not be PostgreSQL's.
TEST_CASE("equal values that the engines store and print differently are ruled out") {
  const std::string rows =
      "(1, 'é', 'a', 1.5, 0.1, 0.00001, '2024-01-10 10:00:00.5', '10:00:10', true, '2024-01-10', 'a'), "
      "(2, '', '', 100, 16777215, 1.5e100, '2024-01-10', '00:00:00', false, '2024-01-10', ''), "
      "(3, 'x ', 'abc', 0, -0.0, 1e-20, '2024-01-10 10:00:10', '10:00:00.25', null, null, null)";
  const Table postgresql(
      kPostgresql,
      "a text, b char(3), c numeric, d real, e float8, f timestamp, g time, h boolean, i date, j bytea",
      rows);
  const Table mariadb(kMariadb,
                      "a text character set latin1, b varchar(3), c decimal(9,4), d float, e double, f "
                      "datetime(3), g time(4), h boolean, i datetime, j blob",
                      rows);
  expect_all_ruled_out(postgresql, mariadb);
  expect_all_ruled_out(mariadb, mariadb);
  expect_all_ruled_out(postgresql, postgresql);
}

TEST_CASE("text is hashed as it is read, not as it is stored") {
  const Table unicode(kPostgresql, "x text", "(1, 'é')");
  expect_changed(unicode, Table(kMariadb, "x text character set latin1", "(1, 'Ã©')"), 1);
  for (const std::string_view text : {"é", "Ã©"}) {
    const ScratchDatabase latin(kPostgresql);
    const std::string name = latin.source().substr(latin.source().rfind('/') + 1);
    unicode.execute(
        fmt::format("drop database {0}; create database {0} template template0 encoding 'LATIN1' "
                    "locale_provider libc locale 'C'",
                    name));
    latin.execute(
        fmt::format("set client_encoding = 'UTF8'; create table t (id int primary key, x text); insert into "
                    "t values (1, '{}'); insert into t select 1000 + seq from {}",
                    text, series(kPostgresql, kPlainRows)));
    text == "é" ? expect_all_ruled_out(unicode, latin) : expect_changed(unicode, latin, 1);
  }
}

TEST_CASE("more columns than a function takes") {
  std::string columns = "c text";
  std::string values = "(1, 'a'";
  for (int i = 0; i < 150; ++i) {
    columns += fmt::format(", c{} varchar(5)", i);
    values += i < 149 ? ", 'a'" : ", ";
  }
  for_each_pairing([&](Engine a, Engine b) {
    expect_changed(Table(a, columns, values + "'a')"), Table(b, columns, values + "'b')"), 1);
  });
}

TEST_CASE("repeated keys are counted although an index calls them unique") {
  const Table inherited(kPostgresql, "x int", "(1, 1)");
  inherited.execute("create table child () inherits (t); insert into child values (1, 1)");
  CHECK(compare_both_ways(inherited, inherited, {"--table=t"}).count("duplicate_keys_a") == 1);

  const Table cased(kPostgresql, "x text not null default 'z', unique (id, x)", "(1, 'a')");
  cased.execute("alter table t drop constraint t_pkey; insert into t values (1, 'A')");
  const Answer answer = compare_both_ways(cased, cased, {"--table=t", "--ignore-case=x"});
  CHECK(answer.by_checksums());
  CHECK(answer.count("duplicate_keys_b") == 1);
}

TEST_CASE("keys beyond a signed integer") {
  const auto table = [](int x) { return Table(kMariadb, "x int", fmt::format("(1, {})", x)); };
  const Table a = table(1);
  const Table b = table(2);
  for (const Table* side : {&a, &b}) {
    side->execute("alter table t modify id bigint unsigned; update t set id = 18446744073709551615 - id");
  }
  expect_changed(a, b, 1);
}

TEST_CASE("one changed row in a large table costs few rows, with or without --sorted") {
  for_each_pairing([](Engine engine_a, Engine engine_b) {
    const Table a(engine_a, "x int", "(1, 1)");
    const Table b(engine_b, "x int", "(1, 1)");
    for (const Table* side : {&a, &b}) {
      side->execute("insert into t select 2000 + seq, seq from " + series(side->engine(), 100'000));
    }
    b.execute("update t set x = 0 where id = 77777");
    for (const char* option : {"--sorted", "--odbc"}) {
      const Answer answer = compare_both_ways(a, b, {"--table=t", option});
      CHECK(answer.count("changed") == 1);
      CHECK(answer.count("fetched_b") > 256);
      CHECK(answer.count("fetched_b") < 800);
    }
  });
}

TEST_CASE("queries that a server cannot merge with a condition") {
  const Words queries{"select * from t union select 0, 0", "select id, sum(x) as x from t group by id",
                      "select * from t order by id limit 200",
                      "with c as (select distinct * from t) select * from c",
                      "select id, x, row_number() over (partition by id) as n from t"};
  Share share;
  for_each_pairing([&](Engine engine_a, Engine engine_b) {
    const Table a(engine_a, "x int", "(1, 1)");
    const Table b(engine_b, "x int", "(1, 2)");
    for (const std::string& query : share.of(queries)) {
      for (const char* path : {"--odbc", "--threads=1"}) {
        const Answer answer = compare_both_ways(a, b, {"--query=" + query, "--key=id", path});
        CHECK(answer.by_checksums());
        CHECK(answer.count("changed") == 1);
      }
    }
  });
}

TEST_CASE("the merge method takes over, and says why") {
  const Table a(kPostgresql, "x timestamp, s text", "(1, '2024-01-10', 'a')");
  const Table b(kMariadb, "x datetime, s text", "(1, '2024-01-10', 'a')");
  expect_merge(compare_both_ways(a, b, {"--table=t", "--time-zone-a=Asia/Tokyo"}), "column \"x\"");
  expect_merge(compare_both_ways(a, b, {"--table=t", "--key=s", "--ignore-case=s"}), "which keys pair");
  b.execute("update t set s = 'b'");
  const Answer many = compare_both_ways(a, b, {"--table=t"});
  expect_merge(many, "could not be ruled out");
  CHECK(many.count("fetched_a") > many.count("rows_a"));

  const ScratchDatabase sqlite(Engine::sqlite);
  sqlite.execute("create table t (id int primary key, x text, s text)");
  expect_merge(compare_both_ways(a, sqlite, {"--table=t"}), "PostgreSQL, MariaDB or MySQL");
}

TEST_CASE("a checksum that a server refuses leaves the snapshot to the merge") {
  const Table a(kPostgresql, "x int", "(1, 1)");
  a.execute("alter function hashtextextended rename to gone");
  const Answer answer = compare_with("checksum", a, Table(kPostgresql, "x int", "(1, 2)"), {"--table=t"});
  expect_merge(answer, "hashtextextended");
  CHECK(answer.count("changed") == 1);
}

TEST_CASE("a query whose rows change between statements gives no result") {
  const Table a(kPostgresql, "x int", "(1, 1)");
  const Answer answer =
      compare_with("checksum", a, a,
                   {"--key=id", "--table-a=t",
                    "--query-b=select * from t where id > 1 or current_query() not like '%hash' || 'ed%'"});
  CHECK(answer.outcome.status == 2);
  CHECK_MESSAGE(answer.says("its rows changed"), answer.outcome.err);
}

TEST_CASE("each run has its own salt") {
  const Table a(kPostgresql, "x int", "(1, 1)");
  const auto statement = [&] {
    const std::string log = compare_with("checksum", a, a, {"--table=t", "-v"}).outcome.err;
    const std::size_t start = log.find("hashtextextended");
    return log.substr(start, log.find('\n', start) - start);
  };
  CHECK(statement() != statement());
}

TEST_CASE("both sides hash at once, and a timeout cancels both") {
  const Table a(kPostgresql, "x int", "(1, 1)");
  const Table b(kMariadb, "x int", "(1, 1)");
  for (const char* path : {"--odbc", "--threads=1"}) {
    const Answer answer = compare_with(
        "checksum", a, b,
        {"--key=id", "--query-a=select * from t, pg_sleep(600) s where s is not null or true",
         "--query-b=select * from t where sleep(600) = 0", "--columns=id,x", "--timeout=2s", "-v", path});
    CHECK(answer.outcome.status == 2);
    CHECK(answer.says("md5("));
    CHECK(answer.says("MD5("));
    CHECK_FALSE(answer.says("takes over"));
  }
}

TEST_CASE("a row above max_allowed_packet is read" * doctest::test_suite("alone")) {
  const auto table = [](char last) {
    return Table(kMariadb, "p text, q text",
                 fmt::format("(1, repeat('x', 40000), concat(repeat('x', 40000), '{}'))", last));
  };
  const Table a = table('a');
  const Table b = table('b');
  const std::string before = a.execute("select @@global.max_allowed_packet");
  a.execute("set global max_allowed_packet = 65536");
  expect_changed(a, b, 1);
  a.execute("set global max_allowed_packet = " + before);
}

}  // namespace rowdiff::test
