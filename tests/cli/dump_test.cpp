#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/file.h"
#include "cli/rowdiff_run.h"
#include "support/scratch_database.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

TEST_CASE("the samples of version 1 open whole") {
  for (const char* name : {"postgresql", "sqlite", "quoted"}) {
    INFO(std::string(name));
    const Workshop shop;
    const std::string stem = source_path(fmt::format("testdata/dumps/v1-{}", name));
    CHECK(shop.expect(0, {"cat", stem + ".rdump"}).out == read_file(stem + ".csv"));
    CHECK(shop.expect(0, {"inspect", "-"}, read_file(stem + ".rdump")).out == read_file(stem + ".txt"));
    shop.expect(0, {stem + ".rdump", stem + ".rdump"});
  }
}

TEST_CASE("a reader written from the specification reads the samples and a dump of many blocks") {
  const Workshop shop;
  const auto by_specification = [](const std::string& path) {
    const Outcome outcome =
        run({.arguments = {"/usr/bin/python3", source_path("tests/cli/read_dump.py"), path}});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out;
  };
  for (const char* name : {"postgresql", "sqlite", "quoted"}) {
    const std::string stem = source_path(fmt::format("testdata/dumps/v1-{}", name));
    CHECK(by_specification(stem + ".rdump") == read_file(stem + ".csv"));
  }
  // Long keys fill several index records.
  std::string text = "k,v\n";
  for (int row = 0; row < 600; ++row) {
    text += fmt::format("{:09000},x\n", row);
  }
  shop.write("t.csv", text);
  shop.expect(0, {"dump", "t.csv", "-k", "k", "-o", "t.rdump", "--memory", "16M"});
  CHECK(by_specification(shop.path("t.rdump")) == text);
}

TEST_CASE("a dump that is cut or damaged is trouble, whichever byte it is") {
  const Workshop shop;
  shop.write("t.csv", "id,v\n2,b\n1,\n");
  const std::string dump = shop.expect(0, {"dump", "t.csv", "-k", "id", "-o", "-"}).out;
  shop.expect(0, {"-", "t.csv"}, dump);
  const auto expect_trouble = [&](const std::string& bytes, bool from_pipe) {
    shop.write("unnamed", bytes);
    CHECK(shop.expect(2, {from_pipe ? "-" : "unnamed", "t.csv"}, from_pipe ? bytes : "").out.empty());
  };
  for (const std::size_t at : Share().between(0, dump.size())) {
    INFO("byte ", at);
    std::string damaged = dump;
    damaged[at] = static_cast<char>(damaged[at] ^ (1 << (at % 8)));
    expect_trouble(damaged, at % 2 == 0);
    expect_trouble(dump.substr(0, at), at % 2 != 0);
  }
  expect_trouble(dump + dump, true);
  expect_trouble(dump + '\n', false);
}

TEST_CASE("a dump stands for its source under another key and other rules, and keeps its values") {
  const Workshop shop;
  const std::string table = "id,code,price\n1,b ,1.50\n2,A,=2\n10,c,\"\"\n";
  shop.write("a.csv", table);
  shop.write("b.csv", "id,code,price\n7,a,=2\n1,B,1.5\n10,C,\n");
  shop.expect(0, {"dump", "a.csv", "-k", "id", "-o", "a.rdump"});
  CHECK(shop.expect(0, {"cat", "a.rdump"}).out == table);
  const auto differences = [&](const std::string& a) {
    return shop.expect(1, {a, "b.csv", "-k", "code", "--trim", "all", "--ignore-case", "code", "--by-value"})
        .out;
  };
  CHECK(differences("a.rdump") == differences("a.csv"));

  shop.expect(0, {"dump", "a.rdump", "-k", "code", "--ignore", "price", "-o", "again.rdump"});
  CHECK(shop.expect(0, {"cat", "again.rdump"}).out == "id,code\n2,A\n1,b \n10,c\n");
}

TEST_CASE("a dump that fails leaves the earlier one, and never replaces its source") {
  const Workshop shop;
  shop.write("t.csv", "id,v\n2,a\n1,b\n");
  shop.write("old.rdump", "earlier");
  CHECK(
      says(shop.expect(2, {"dump", "t.csv", "-k", "id", "--sorted", "-o", "old.rdump"}), "not in key order"));
  CHECK(says(shop.expect(2, {"dump", "t.csv", "-o", "./t.csv"}), "is an input"));
  CHECK(shop.read("old.rdump") == "earlier");
  CHECK(shop.names() == std::vector<std::string>{"old.rdump", "t.csv"});
}

TEST_CASE("a dump remembers its filter, so no script deletes the rows outside it") {
  const Workshop shop;
  const ScratchDatabase database(Engine::sqlite);
  database.execute("create table t(id int primary key); insert into t values (1), (2);");
  shop.expect(0, {"dump", database.source(), "-t", "t", "--where", "id < 2", "-o", "part.rdump"});
  CHECK(shop.expect(0, {"inspect", "part.rdump"}).out.find("where id < 2") != std::string::npos);
  CHECK(
      says(shop.expect(2, {"part.rdump", database.source(), "-t", "t", "-f", "sql"}), "dumped with --where"));
}

TEST_CASE("a whole database dumps to a folder, which then follows it") {
  for (const Engine engine : kDialectEngines) {
    INFO(name_of(engine));
    const Workshop shop;
    const ScratchDatabase database(engine);
    const char quote = engine == Engine::mariadb ? '`' : '"';
    database.execute(
        fmt::format("create table gone(id int); create table {0}../x y{0}(id int primary key, v int);"
                    "insert into {0}../x y{0} values (2, 4), (1, 3); create view seen as select 1 as n;",
                    quote));
    const std::string odd = "all/%2E.%2Fx%20y.rdump";
    CHECK(says(shop.expect(0, {"dump", database.source(), "-o", "all"}), "2 rows of 2 tables"));
    CHECK(shop.expect(0, {"cat", odd}).out == "id,v\n1,3\n2,4\n");
    shop.expect(0, {"all/gone.rdump", database.source(), "-t", "gone"});

    shop.write("all/notes.txt", "mine");
    shop.expect(0, {"dump", database.source(), "--exclude-tables", "g*", "-o", "all"});
    shop.expect(2, {"cat", "all/gone.rdump"});
    CHECK(shop.read("all/notes.txt") == "mine");
    CHECK(says(shop.expect(2, {"dump", database.source(), "-o", "."}), "did not write"));
    CHECK(says(shop.expect(2, {"dump", database.source(), "--tables", "none", "-o", "new"}), "no table"));
    CHECK(shop.names() == std::vector<std::string>{"all"});
  }
}

}  // namespace
}  // namespace rowdiff::test
