// What a script does when it is cut, fails, is large, or has to find its rows.

#include <fmt/format.h>
#include <unistd.h>

#include "cli/rowdiff_run.h"
#include "support/scratch_database.h"

namespace rowdiff::test {
namespace {

constexpr std::string_view kSmallTable =
    "create table t (id int primary key, v varchar(9) unique); insert into t values (1,'a'), (2,'b'), "
    "(3,'c');";
constexpr std::string_view kRows = "select v from t order by id";

std::string script_for(const std::string& csv, const std::string& source,
                       std::vector<std::string> options = {}) {
  options.insert(options.end(), {"-", source, "--table=t", "--format=sql"});
  return Workshop().expect(1, options, csv).out;
}

bool runs(const ScratchDatabase& database, const std::string& sql) {
  try {
    database.execute(sql);
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::size_t count_of(const std::string& text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string::npos; ++at) {
    ++count;
  }
  return count;
}

}  // namespace

TEST_CASE("a script that is cut short changes nothing") {
  for (const Engine engine : kDialectEngines) {
    INFO(name_of(engine));
    const ScratchDatabase database(engine);
    database.execute(kSmallTable);
    const std::string script = script_for("id,v\n1,a\n2,x\n4,d\n", database.source());
    const std::size_t whole = script.rfind("COMMIT") + std::string_view("COMMIT").size();
    // A cut inside a word of the statements does no more than one at its end.
    for (std::size_t size = script.find("DELETE"); size < whole; ++size) {
      if (std::isalpha(script[size]) == 0 || size + 2 >= whole) {
        runs(database, script.substr(0, size));
      }
    }
    CHECK(database.execute(kRows) == "a\nb\nc\n");
    database.execute(script);
    CHECK(database.execute(kRows) == "a\nx\nd\n");
  }
}

TEST_CASE("a PostgreSQL client that commits by itself cannot commit part of a script") {
  const ScratchDatabase database(Engine::postgresql);
  database.execute(kSmallTable);
  const std::string script = script_for("id,v\n1,a\n2,b\n", database.source());
  CHECK_THROWS_WITH(database.execute(script.substr(0, script.find(" WHERE")) + "; commit"),
                    doctest::Contains("this script was cut short"));
  CHECK(database.execute(kRows) == "a\nb\nc\n");
}

TEST_CASE("a statement that fails takes back those before it") {
  for (const Engine engine : kDialectEngines) {
    INFO(name_of(engine));
    const ScratchDatabase database(engine);
    database.execute(kSmallTable);
    const std::string script = script_for("id,v\n1,x\n4,d\n", database.source());
    database.execute("insert into t values (5,'d')");
    CHECK_FALSE(runs(database, script));
    CHECK(database.execute(kRows) == "a\nb\nc\nd\n");
  }
}

TEST_CASE("a large script is the same bytes whatever the threads, and adds rows in batches") {
  const ScratchDatabase database(Engine::sqlite);
  database.execute(
      "create table t (id integer primary key, v text);"
      "insert into t select value, 'old' from generate_series(0, 119999) where value % 3 <> 0");
  std::string csv = "id,v\n";
  for (int id = 0; id < 120'000; ++id) {
    csv += id % 3 == 1 ? "" : fmt::format("{},new value {}\n", id, id);
  }
  const std::string script = script_for(csv, database.source(), {"--threads=1"});
  CHECK((script == script_for(csv, database.source(), {"--threads=7", "--memory=16M"})));
  CHECK(count_of(script, "INSERT") == 80);
  CHECK(script.rfind("DELETE") < script.find("UPDATE"));
  CHECK(script.rfind("UPDATE") < script.find("INSERT"));
  database.execute(script);
  Workshop().expect(0, {"-", database.source(), "--table=t", "--quiet"}, csv);
}

TEST_CASE("a row is matched in more columns than SQLite can nest conditions") {
  std::vector<std::string> names(1200);
  for (std::size_t column = 0; column < names.size(); ++column) {
    names[column] = fmt::format("c{}", column);
  }
  const ScratchDatabase database(Engine::sqlite);
  database.execute(fmt::format("create table t ({}); insert into t default values", fmt::join(names, ",")));
  database.execute(script_for(fmt::format("{}\n", fmt::join(names, ",")), database.source()));
  CHECK(database.execute("select count(*) from t") == "0\n");
}

TEST_CASE("a text key is matched exactly, and still through its index") {
  struct Setup {
    Engine engine;
    std::string table;
    std::string explain;
    std::string plan;
  };
  for (const Setup& setup : {
           Setup{Engine::sqlite, "create table t (k text collate nocase primary key)", "explain query plan ",
                 "SEARCH t USING"},
           Setup{Engine::mariadb, "create table t (k varchar(9) character set latin1 primary key)",
                 "explain ", "range\tPRIMARY"},
           Setup{Engine::postgresql, "create extension citext; create table t (k citext primary key)",
                 "set enable_seqscan = off; explain ", "Index Cond"},
       }) {
    const ScratchDatabase database(setup.engine);
    database.execute(setup.table + "; insert into t values ('é'), ('x'), ('y')");
    const std::string script = script_for("k\nx\ny\n", database.source());
    const std::size_t start = script.find("DELETE");
    const std::string plan =
        database.execute(setup.explain + script.substr(start, script.find('\n', start) - start));
    CHECK_MESSAGE(count_of(plan, setup.plan) == 1, plan);
  }
}

// The limit is the whole server's, so this takes one of its own.
TEST_CASE("a statement that MariaDB would not take is refused") {
  const std::string script = R"(
    port=${ROWDIFF_TEST_MARIADB##*:}
    mariadb --no-defaults -h 127.0.0.1 -P "${port%/*}" -u root -e \
      'set global max_allowed_packet = 65536; create database small; create table small.t (v longtext)'
    printf 'v\n%070000dx\n' 0 | "$0" - "$ROWDIFF_TEST_MARIADB" --table small.t --format sql)";
  const Outcome outcome =
      run({.arguments = {source_path("tools/servers"), "bash", "-c", script, build_path("rowdiff")}});
  CHECK(outcome.status == 2);
  CHECK_MESSAGE(says(outcome, "max_allowed_packet"), outcome.err);
  CHECK(says(outcome, "needs a longer statement"));
}

TEST_CASE("a MariaDB user who may only read is told of a cascade too") {
  const ScratchDatabase database(Engine::mariadb);
  const std::string user = fmt::format("reader{}", ::getpid());
  database.execute(fmt::format(
      "{0} create table child (id int, foreign key (id) references t (id) on delete cascade);"
      "create user {1}@'127.0.0.1', {1}@localhost; grant select on * to {1}@'127.0.0.1', {1}@localhost",
      kSmallTable, user));
  const std::string source = "mariadb://" + user + database.source().substr(database.source().find('@'));
  CHECK(says(Workshop().expect(2, {"-", source, "--table=t", "--format=sql"}, "id,v\n"),
             "cascade to table child"));
}

}  // namespace rowdiff::test
