#include <doctest/doctest.h>

#include <csignal>

#include "support/process.h"
#include "support/scratch_database.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {

TEST_CASE("a program gets its input, environment and folder") {
  const ScratchFolder folder;
  folder.write("name", "from a file");
  const std::string input(300'000, 'x');
  const Outcome outcome = run({.arguments = {"sh", "-c", "cat; cat name >&2; exit $STATUS"},
                               .input = input,
                               .environment = {{"STATUS", "7"}},
                               .folder = folder.path()});
  CHECK(outcome.status == 7);
  CHECK(outcome.out == input);
  CHECK(outcome.err == "from a file");
  CHECK(run({.arguments = {"sh", "-c", "kill -PIPE $$"}, .input = input}).status == 128 + SIGPIPE);
}

TEST_CASE("scratch databases are apart, and report a failed statement") {
  for (const Engine engine : {Engine::sqlite, Engine::postgresql, Engine::mariadb, Engine::virtuoso}) {
    INFO(std::string(name_of(engine)));
    const ScratchDatabase one(engine);
    const ScratchDatabase other(engine);
    one.execute("create table t (v varchar(9)); insert into t values ('a;$b')");
    CHECK(one.execute("select v from t;").find("a;$b") != std::string::npos);
    CHECK_THROWS(other.execute("select v from t; select 1"));
  }
}

}  // namespace rowdiff::test
