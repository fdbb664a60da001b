#include "base/strings.h"
#include "db/reading.h"
#include "db/table_lookup.h"

namespace rowdiff::test {
namespace {

constexpr std::array kAllEngines{Engine::sqlite, Engine::postgresql, Engine::mariadb, Engine::virtuoso};

std::string listing(Database& database, const std::string& schema = "") {
  std::vector<std::string> names;
  for (const TableEntry& table : database.tables(schema)) {
    names.push_back(db::display_name(table) + (table.view ? "*" : ""));
  }
  return joined(names, " ");
}

TEST_CASE("a table is found in any letter case, and a typo gets a suggestion") {
  for (const Engine engine : kAllEngines) {
    const ScratchDatabase database(engine);
    database.execute(
        "create table order_lines(a int); create table orderxlines(a int, b int); create view recent as "
        "select * from order_lines;");
    both_ways(database, [](Client& client) {
      CHECK(client.database->tables("").size() == 3);
      CHECK(client.table("Order_Lines")->schema().columns.size() == 1);
      CHECK(client.database->find_table("recent", "").view);
      CHECK_HOLDS(caseless(failure_of([&] { client.table("recnet"); })), "did you mean \"recent\"?");
      CHECK_HOLDS(failure_of([&] { client.table("zzz"); }), "no table or view \"zzz\"");
    });
  }
}

TEST_CASE("PostgreSQL's schemas, spellings and partitions") {
  const ScratchDatabase database(Engine::postgresql);
  database.execute(R"(
      create table t as select 'lower' v; create table "T" as select 'upper' v;
      create table "Ab" as select 1; create table "aB" as select 1; create table "Ärger" as select 'ä' v;
      create table "x.y'\" as select 'dotted' v; create materialized view m as select 'stored' v;
      create schema s; create table s.t as select 'in s' v; create table s.u as select 'only in s' v;
      create table p(id int primary key) partition by range (id);
      create table p1 partition of p for values from (0) to (9); insert into p values (1), (2); analyze p;)");
  both_ways(database, [](Client& client) {
    CHECK(listing(*client.database) ==
          "public.Ab public.T public.aB public.m* public.p public.t public.x.y'\\ public.Ärger s.t s.u");
    CHECK(listing(*client.database, "S") == "s.t s.u");
    for (const auto& [name, value] : {std::pair{"t", "lower"},
                                      {"T", "upper"},
                                      {"\"T\"", "upper"},
                                      {"S.T", "in s"},
                                      {"u", "only in s"},
                                      {"x.y'\\", "dotted"},
                                      {"public.x.y'\\", "dotted"},
                                      {"äRGER", "ä"},
                                      {"m", "stored"},
                                      {"p1", "1\n2"}}) {
      CHECK(client.text(name) == value);
    }
    CHECK(client.database->find_table("t", "s").schema == "s");
    CHECK(client.database->find_table("p", "").estimated_rows == 2);
    CHECK_HOLDS(failure_of([&] { client.table("ab"); }), "any of public.Ab, public.aB");
  });
}

TEST_CASE("SQLite's catalog follows changes to its schema") {
  const ScratchDatabase database(Engine::sqlite);
  both_ways(database, [&](Client& client) {
    database.execute("create table t(v); create table u(v)");
    CHECK(listing(*client.database) == "t u");
    database.execute("drop table u; create view u as select 'new' v");
    CHECK(client.database->find_table("u", "").view);
    database.execute("drop table t; drop view u");
    CHECK(listing(*client.database).empty());
  });
}

TEST_CASE("MariaDB's other databases are its schemas") {
  const ScratchDatabase one(Engine::mariadb);
  const ScratchDatabase other(Engine::mariadb);
  one.execute("create table t as select 'here' v; create table `a``b\\'` as select 'odd' `c``d`");
  other.execute("create table t as select 'there' v");
  const std::string schema = database_of(other.source());
  both_ways(one, [&](Client& client) {
    CHECK(listing(*client.database) == "a`b\\' t");
    CHECK(listing(*client.database, schema) == schema + ".t");
    CHECK(client.text() == "here");
    CHECK(client.text("a`b\\'") == "odd");
    CHECK(client.text(schema + ".T") == "there");
  });
}

TEST_CASE("the key is the primary key in its declared order, or a unique index that cannot hold NULL") {
  for (const Engine engine : kAllEngines) {
    const ScratchDatabase database(engine);
    database.execute(R"(
        create table pair(x int not null, y int not null, u int not null unique, primary key (y, x));
        create table uniques(p int unique, q int not null unique);
        create table loose(p int unique, q int not null);
        create table named(k varchar(9) not null primary key);)");
    both_ways(database, [](Client& client) {
      CHECK(caseless(key_of(*client.table("pair"))) == "y x");
      CHECK(caseless(key_of(*client.table("uniques"))) == "q");
      CHECK(key_of(*client.table("loose")) == "");
      CHECK(client.table("pair")->ordering({1, 0}) == Ordering::indexed);
      CHECK(client.table("pair")->ordering({2}) == Ordering::indexed);
      CHECK(client.table("pair")->ordering({0, 1}) == Ordering::by_sorting);
      CHECK(client.table("named")->ordering({0}) == Ordering::by_sorting);
    });
  }
}

TEST_CASE("partial indexes, expressions and included columns make no key") {
  for (const Engine engine : {Engine::sqlite, Engine::postgresql}) {
    const ScratchDatabase database(engine);
    database.execute(R"(
        create table t(a int not null, b int not null);
        create unique index part on t(a) where b > 0; create unique index computed on t(b, (a + 1));)");
    both_ways(database, [](Client& client) { CHECK(key_of(*client.table()) == ""); });
  }
  const ScratchDatabase database(Engine::postgresql);
  database.execute("create table t(a int, b int not null, primary key (a) include (b))");
  both_ways(database, [](Client& client) { CHECK(key_of(*client.table()) == "a"); });
}

TEST_CASE("generated and invisible columns are read") {
  const ScratchDatabase sqlite(Engine::sqlite);
  sqlite.execute("create table t(a int, b as (a * 2)); insert into t values (2)");
  both_ways(sqlite, [](Client& client) { CHECK(client.text() == "i:2|i:4"); });
  const ScratchDatabase mariadb(Engine::mariadb);
  mariadb.execute(
      "create table t(a int, b int invisible default 7, c int as (a * 2)); insert into t(a) values (2)");
  both_ways(mariadb, [](Client& client) { CHECK(client.text() == "2|7|4"); });
}

TEST_CASE("queries, filters and unwanted columns") {
  for (const Engine engine : kAllEngines) {
    const ScratchDatabase database(engine);
    database.execute(
        "create table t(id int primary key, v varchar(9)); insert into t values (1, 'a'); insert into t "
        "values (2, ';'); insert into t values (3, 'c');");
    both_ways(database, [](Client& client) {
      const auto second_column = [](Source& source) {
        return shown(read_rows(source, {.wanted = {false, true}}));
      };
      CHECK(second_column(*client.query(
                "-- it's\n/* all */ select id, v from t order by id desc; -- done")) == "~|c\n~|;\n~|a");
      CHECK(second_column(*client.query("select id, v from t -- all\n;", "v = ';' -- one")) == "~|;");
      CHECK(second_column(*client.table("t", "t.id = 1 or t.id = 4")) == "~|a");
      CHECK(client.query("select v, id, v from t")->schema().names().back() != "v");
      CHECK(read_rows(*client.query("select v, id, v from t where id = 1")).at(0).at(2).bytes == "a");
      CHECK_HOLDS(failure_of([&] { read_rows(*client.table("t", "no_such = 1")); }), "SQLSTATE");
      CHECK_HOLDS(failure_of([&] { client.query("select 1; select 2"); }), "more than one");

      const auto query = client.query("select id from t");
      CHECK_FALSE(query->traits().repeatable);
      CHECK(read_rows(*query).size() == 3);
      CHECK_HOLDS(failure_of([&] { read_rows(*query); }), "only once");
    });
  }
}

TEST_CASE("a query's columns keep their names, however alike") {
  for (const Engine engine : kDialectEngines) {
    both_ways(ScratchDatabase(engine), [](Client& client) {
      const auto query =
          client.query(R"(with w as (select 'x' as v) select v as "a.b", 'y' as "V", v, 'z' as v from w)");
      CHECK(query->schema().names() == std::vector<std::string>{"a.b", "V", "v", "v#2"});
      CHECK(shown(read_rows(*query)) == "x|y|x|z");
    });
  }
}

TEST_CASE("opening a query does not run it, and reading runs it once") {
  const ScratchDatabase postgresql(Engine::postgresql);
  both_ways(postgresql, [](Client& client) {
    const auto query =
        client.query("select set_config('my.runs', concat(current_setting('my.runs', true), 'x'), false)");
    CHECK(shown(read_rows(*query)) == "x");
  });
  both_ways(ScratchDatabase(Engine::mariadb), [](Client& client) {
    CHECK(shown(read_rows(*client.query("select @runs := concat(ifnull(@runs, ''), 'x')"))) == "x");
  });
}

TEST_CASE("rows come in byte order with NULL first when that is asked for") {
  for (const Engine engine : kAllEngines) {
    const ScratchDatabase database(engine);
    std::string script = "create table t(k varchar(9));";
    for (const char* value : {"'b'", "'B'", "null", "'a b'", "'_'", "'a'", "'a\t'", "'Z'"}) {
      script += fmt::format("insert into t values ({});", value);
    }
    database.execute(script);
    both_ways(database, [](Client& client) { CHECK(client.text() == "~\nB\nZ\n_\na\na\t\na b\nb"); });
  }
  for (const Engine engine : {Engine::postgresql, Engine::mariadb}) {
    const ScratchDatabase database(engine);
    database.execute(R"(
        create table u(k uuid primary key);
        insert into u values ('20000000-0000-1000-8000-000000000001'), ('10000000-0000-1000-8000-000000000002');
        create table n(k int); insert into n values (10), (null), (9), (-1);
        create table t(k text); insert into t values (concat(repeat('p', 3000), 'b')), (concat(repeat('p', 3000), 'a'));)");
    both_ways(database, [](Client& client) {
      CHECK(client.text("u").starts_with("1"));
      CHECK(client.text("n") == "~\n-1\n9\n10");
      CHECK(client.text().ends_with("b"));
    });
  }
}

}  // namespace
}  // namespace rowdiff::test
