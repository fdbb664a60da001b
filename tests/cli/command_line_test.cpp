#include <doctest/doctest.h>
#include <fmt/core.h>

#include <csignal>

#include "cli/rowdiff_run.h"
#include "cli/terminal.h"
#include "support/scratch_database.h"

namespace rowdiff::test {
namespace {

struct TwoFiles : Workshop {
  TwoFiles() {
    write("a.csv", "id,v\n1,a\n2,b\n");
    write("b.csv", "id,v\n1,a\n2,c\n");
  }

  // What a user sees on a terminal.
  std::string screen(int status, const std::string& command) const {
    return expect_script(status,
                         fmt::format("TERM=xterm SHELL=/bin/bash script -qec '{}' /dev/null", command))
        .out;
  }
};

TEST_CASE_FIXTURE(TwoFiles, "a mistake on the command line is named, and told in the summary file") {
  CHECK(says(expect(2, {"a.csv", "b.csv", "--ignor", "v"}), "did you mean --ignore?"));
  CHECK(says(expect(2, {"a.csv"}), "expected 2 sources"));
  CHECK(says(expect(2, {"a.csv", "b.csv", "--ignore", ""}), "--ignore: the value is empty"));
  CHECK(says(expect(2, {"a.csv", "b.csv", "--limit", "1", "--limit", "2"}), "more than once"));
  CHECK_FALSE(says(expect(2, {"a.csv", "b.csv", "--password=sesame"}), "sesame"));
  CHECK(says(expect(2, {"a.csv", "b.csv", "--memory", "1M", "--summary", "s.json"}), "16M"));
  CHECK(read("s.json").find("\"result\":\"error\"") != std::string::npos);
  CHECK(expect(0, {"dump", "--help"}).out.starts_with("Usage: rowdiff dump"));
  write("-b", read("a.csv"));
  expect(0, {"-k", "id", "--", "a.csv", "-b"});
}

TEST_CASE_FIXTURE(TwoFiles, "no output replaces an input, under any name") {
  const ScratchDatabase database(Engine::sqlite);
  database.execute("create table t(id int, v text);");
  write("q.txt", "select * from t");
  expect_script(0, "ln -s a.csv link.csv && ln b.csv hard.csv");
  const std::string file = database.source().substr(std::string_view("sqlite:").size());
  for (const std::string& command : {
           std::string("a.csv b.csv -o link.csv"),
           std::string("a.csv b.csv --summary hard.csv"),
           std::string("- b.csv -o a.csv < a.csv"),
           fmt::format("a.csv {} --query @q.txt -o q.txt", database.source()),
           fmt::format("a.csv {} -t t --summary {}", database.source(), file),
       }) {
    CHECK(says(expect_script(2, "$rowdiff " + command), "is an input"));
  }
  CHECK(read("a.csv") == "id,v\n1,a\n2,b\n");
  CHECK(read("b.csv") == "id,v\n1,a\n2,c\n");
  expect(1, {"a.csv", database.source(), "--query", "@q.txt"});
}

TEST_CASE_FIXTURE(TwoFiles, "options that could hide every difference are refused or read narrowly") {
  CHECK(says(expect(2, {"a.csv", "b.csv", "-k", "id", "--tolerance", "0,05"}), "0,05"));
  CHECK(says(expect(2, {"a.csv", "b.csv", "--only", "changed"}), "--key"));
  write("c.csv", "id,u,v\n1,x,y\n");
  write("d.csv", "id,v,w\n1,other,y\n");
  expect(1, {"c.csv", "d.csv", "-k", "id", "--map", "u=v,v=w", "--ignore", "v"});
}

TEST_CASE_FIXTURE(TwoFiles, "first lines that look like data pair exactly, but years may head columns") {
  expect_script(2, "$rowdiff <(echo a_b@example.org) <(echo ab@example.org)");
  expect_script(0, "$rowdiff <(echo Country Name,2020) <(echo country_name,2020)");
}

TEST_CASE_FIXTURE(TwoFiles, "a connection string that is taken for a file keeps its password") {
  for (const char* source :
       {"user=me password=sesame", "PWD=sesame;DSN=x", "me/sesame@db", "me:sesame@db/x"}) {
    CHECK_FALSE(says(expect(2, {source, "a.csv"}), "sesame"));
  }
}

TEST_CASE_FIXTURE(TwoFiles, "a check's output does not replace another check's input") {
  write("c.csv", read("a.csv"));
  write("j.toml",
        "[defaults]\na = 'a.csv'\n[checks.x]\nb = 'b.csv'\noutput = 'c.csv'\n[checks.y]\nb = 'c.csv'\n");
  CHECK(says(expect(2, {"run", "j.toml"}), "is an input"));
  CHECK(read("c.csv") == read("a.csv"));
}

TEST_CASE_FIXTURE(TwoFiles, "a column that the user may not read is not passed over") {
  const ScratchDatabase database(Engine::mariadb);
  const std::string user = database.source().substr(database.source().rfind('/') + 1);
  database.execute(fmt::format(
      "create table t(id int primary key, hidden int); create user {0}@'127.0.0.1', {0}@localhost;"
      "grant select (id) on t to {0}@'127.0.0.1', {0}@localhost;",
      user));
  const std::string source = "mariadb://" + user + database.source().substr(database.source().find('@'));
  CHECK(says(expect(2, {source, source, "-t", "t"}), "SELECT command denied"));
  CHECK(says(expect(2, {source, source, "-t", "t", "--odbc"}), "SELECT command denied"));
  expect(0, {source, source, "--query", "select id from t"});
}

TEST_CASE_FIXTURE(TwoFiles, "of two tables with one name, the one in the usual schema is paired") {
  const ScratchDatabase a(Engine::postgresql);
  const ScratchDatabase b(Engine::sqlite);
  a.execute(
      "create table t(id int); create schema old; create table old.t(id int); insert into old.t values (1);");
  b.execute("create table t(id int);");
  expect(0, {a.source(), b.source(), "--exclude-tables", "old.*"});
}

TEST_CASE_FIXTURE(TwoFiles, "one program may feed both sides") {
  expect_script(0, "mkfifo p q; (echo id; seq 400000) | tee p > q & $rowdiff p q -k id");
}

TEST_CASE_FIXTURE(TwoFiles, "a fault on one side ends the wait for the other") {
  CHECK(says(expect_script(2, "mkfifo p; exec 3<> p; $rowdiff - missing.csv <&3"), "side B: missing.csv"));
}

TEST_CASE_FIXTURE(TwoFiles, "a closed pipe ends it as it ends diff") {
  expect_script(128 + SIGPIPE,
                "(echo id,v; seq -f %g,x 99999) > big.csv; "
                "env --default-signal=PIPE $rowdiff a.csv big.csv -k id | head -1; exit ${PIPESTATUS[0]}");
}

TEST_CASE_FIXTURE(TwoFiles, "a terminal gets text in colour, unless NO_COLOR is set") {
  CHECK(screen(1, "NO_COLOR= $rowdiff a.csv b.csv -k id").find("\x1b[") != std::string::npos);
  const std::string plain = screen(1, "NO_COLOR=1 $rowdiff a.csv b.csv -k id");
  CHECK(plain.find('\x1b') == std::string::npos);
  CHECK(plain.find("diff_columns") == std::string::npos);
}

TEST_CASE_FIXTURE(TwoFiles, "a slow run draws its progress on a terminal, and takes it away") {
  const std::string shown = screen(0, "$rowdiff a.csv <(sleep 2; cat a.csv) -k id");
  CHECK(shown.find("\ropening") != std::string::npos);
  CHECK(shown.find("\r\x1b[K") != std::string::npos);
}

TEST_CASE("the progress line gives the rate and the time left, and fits") {
  const Progress progress{.stage = "sorting", .rows = 5'000'000, .fraction = 0.25};
  CHECK(progress_line(progress, 30, 80) ==
        "sorting [###---------]  25% 5,000,000 rows, 166,666 rows/s, 1:30 left");
  CHECK(progress_line(progress, 30, 20).size() == 20);
  CHECK(progress_line({.stage = "sorting", .rows = 10}, 2, 80) == "sorting 10 rows, 5 rows/s");
}

TEST_CASE_FIXTURE(TwoFiles, "inspect lists tables, and a table's columns and key") {
  for (const Engine engine : kDialectEngines) {
    INFO(name_of(engine));
    const ScratchDatabase database(engine);
    database.execute("create table lines_(n int, order_id int, note varchar(9), primary key (order_id, n));");
    CHECK(expect(0, {"inspect", database.source()}).out.find("lines_") != std::string::npos);
    const std::string table = expect(0, {"inspect", database.source(), "-t", "lines_"}).out;
    CHECK(table.find("key     order_id, n\n") != std::string::npos);
    CHECK(table.find("(9)") != std::string::npos);
  }
  CHECK(expect(0, {"inspect", "a.csv"}).out.find("v       untyped") != std::string::npos);
}

}  // namespace
}  // namespace rowdiff::test
