#include "compare/levels/levels.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <mutex>

#include "report/summary_writer.h"
#include "support/scratch_database.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

using doctest::Contains;

// Two databases, and what the last drill-down between them left.
class Drill final : public Observer {
 public:
  Drill(Engine engine_a, Engine engine_b) : a(engine_a), b(engine_b) {}

  Summary run(const std::vector<Level>& levels, Options options = {}) {
    notices.clear();
    options.a.source = a.source();
    options.b.source = b.source();
    options.output.files = {folder_.path("r.cells.csv"), folder_.path("r.html")};
    return compare_levels(options, levels, open_sides(options, *this), share_out(options.resources), *this);
  }

  std::string cells() const { return folder_.read("r.cells.csv"); }
  doctest::String page() const { return folder_.read("r.html").c_str(); }

  void notice(std::string_view text) override {
    const std::scoped_lock lock(mutex_);
    notices += text;
  }

  ScratchDatabase a;
  ScratchDatabase b;
  std::string notices;

 private:
  ScratchFolder folder_;
  std::mutex mutex_;
};

Level on_both(std::vector<std::string> key, const std::string& query) {
  return {.key = std::move(key), .query_a = query, .query_b = query};
}

// t(id, v) with so many rows.
void fill(const ScratchDatabase& database, int rows) {
  const std::string numbers = database.engine() == Engine::mariadb
                                  ? fmt::format("select seq, 1 from seq_1_to_{}", rows)
                                  : fmt::format(
                                        "with recursive n(i) as (select 1 union all select i + 1 from n "
                                        "where i < {}) select i, 1 from n",
                                        rows);
  database.execute("create table t (id int primary key, v int); insert into t " + numbers);
}

std::vector<Level> tens_then_rows() {
  return {on_both({"g"}, "select id - id % 10 as g, count(*) as n, sum(v) as total from t group by 1"),
          on_both({"id"}, "select id, v from t where {{match id - id % 10}}")};
}

doctest::String words(const Summary& summary) { return summary_in_words(summary, false).c_str(); }
doctest::String json(const Summary& summary) { return summary_as_json(summary).c_str(); }

}  // namespace

TEST_CASE("items on PostgreSQL against articles on MariaDB") {
  Drill drill(Engine::postgresql, Engine::mariadb);
  drill.a.execute(
      "create table items as select i item_code, (i % 997 * 0.25)::numeric(9,2) price from "
      "generate_series(1, 80000) i");
  drill.b.execute(
      "create table articles (art_code int primary key, cost decimal(9,2)); "
      "insert into articles select seq, seq % 997 * 0.25 from seq_1_to_80000");
  const std::vector<Level> levels{
      {{"code"},
       "select round(item_code, -4) as code, count(*) as n, sum(price) as total from items group by 1",
       "select round(art_code, -4), count(*), sum(cost) from articles group by 1"},
      {{"code"},
       "select round(item_code, -2) as code, count(*) as n, sum(price) as total from items "
       "where {{match round(item_code, -4)}} group by 1",
       "select round(art_code, -2), count(*), sum(cost) from articles where {{ match round(art_code, -4) }} "
       "group by 1"},
      {{"code"},
       "select item_code as code, price from items where {{match round(item_code, -2)}} -- {{match not "
       "this}}",
       "select art_code, cost from articles where {{match round(art_code, -2)}} and '{{match' <> '}}';"}};

  const Summary equal = drill.run(levels);
  CHECK(equal.passed);
  CHECK(equal.levels.size() == 1);
  CHECK(drill.cells() == "diff,code,column,a,b\n");
  CHECK(json(equal) == Contains(R"("result":"aggregates_equal")"));
  CHECK(words(equal) == Contains("Aggregates equal: all 9 groups match"));
  CHECK(drill.page() == Contains("can miss a change"));

  // The group of 100 around 25000 lies in two groups of 10,000, and B keeps only its upper half.
  drill.b.execute(
      "update articles set cost = 0.01 where art_code = 4999; insert into articles values (500000, 1); "
      "delete from articles where art_code between 24950 and 24999");
  std::string planted = "diff,code,column,a,b\nchanged,4999,price,3.50,0.01\n";
  for (int code = 24'950; code < 25'000; ++code) {
    planted += fmt::format("only_a,{},,,\n", code);
  }
  planted += "only_b,500000,,,\n";
  for (const bool odbc : {false, true}) {
    const Summary summary = drill.run(levels, {.resources = {.odbc = odbc}});
    CHECK(drill.cells() == planted);
    CHECK(drill.notices.find("is read whole") == std::string::npos);
    CHECK_FALSE(summary.passed);
    CHECK(summary.a.fetched == 9 + 152 + 200);
    CHECK(json(summary) == Contains(R"({"key":["code"],"fetched_a":200,"fetched_b":151,"differing":52}])"));
    CHECK(words(summary) ==
          Contains("Level 1, by code: fetched 9 rows from A and 10 from B, with 3 differences"));
    CHECK(drill.page() == Contains("Level 3, by code: fetched 200 rows"));
  }
}

TEST_CASE("composite keys with NULL, text and dates are handed down") {
  for (const Engine engine : kDialectEngines) {
    CAPTURE(name_of(engine));
    Drill drill(Engine::postgresql, engine);
    const std::string create =
        "create table t (id int, shop varchar(9), day date, v int); insert into t values (1, null, "
        "'2024-01-01', 1), (2, 'it''s', null, 1), (3, 'it''s', '2024-01-01', 1), (4, null, null, 1), (5, "
        "'é', '2024-01-02', 1); ";
    drill.a.execute(create + "insert into t values (6, 'new', '2024-01-03', 1)");
    drill.b.execute(create + "update t set v = 2 where id in (1, 2, 5)");
    const Summary summary =
        drill.run({on_both({"shop", "day"}, "select shop, day, sum(v) as total from t group by 1, 2"),
                   on_both({"id"}, "select id, v from t where {{match shop, coalesce(day, null)}}")});
    CHECK(drill.cells() ==
          "diff,id,column,a,b\nchanged,1,v,1,2\nchanged,2,v,1,2\nchanged,5,v,1,2\nonly_a,6,,,\n");
    CHECK(summary.equal == 0);
    CHECK(drill.notices.empty());
  }
}

TEST_CASE("more groups differ than one statement can name") {
  for (const Engine engine : kDialectEngines) {
    CAPTURE(name_of(engine));
    Drill drill(Engine::sqlite, engine);
    fill(drill.a, 50'000);
    fill(drill.b, 50'000);
    drill.b.execute("update t set v = 2 where id % 2 = 0 and id <= 24000");
    const Level pairs = on_both({"g"}, "select id - id % 2 as g, sum(v) as total from t group by 1");

    const Summary rows =
        drill.run({pairs, on_both({"id"}, "select id, v from t where {{match id - id % 2}}")});
    CHECK(rows.changed == 12'000);
    CHECK(rows.equal == 12'000);
    CHECK(drill.notices.empty());

    // Each of these groups has rows in both batches.
    const Summary split = drill.run(
        {pairs,
         on_both({"odd"},
                 "select id % 2 as odd, max(v) as most from t where {{match id - id % 2}} group by 1")});
    CHECK(drill.cells() == "diff,odd,column,a,b\nchanged,0,most,1,2\n");
    CHECK(split.equal == 1);
    CHECK(drill.notices.starts_with("level 2 is read whole"));
  }
}

TEST_CASE("a trail that ends is different, and says where") {
  Drill drill(Engine::sqlite, Engine::sqlite);
  fill(drill.a, 30);
  fill(drill.b, 30);
  drill.b.execute("update t set v = 5 where id = 12");
  const Level blind = on_both(
      {"g"}, "select id - id % 10 as g, count(*) as n from t where {{match id - id % 10}} group by 1");
  const std::vector<Level> two = tens_then_rows();
  for (const std::vector<Level>& levels : {std::vector{two[0], blind}, std::vector{two[0], blind, two[1]}}) {
    const Summary summary = drill.run(levels, {.allow = "100%"});
    CHECK_FALSE(summary.passed);
    CHECK(json(summary) == Contains(R"("result":"different")"));
    CHECK(words(summary) == Contains("1 group differs at level 1, but the trail ends at level 2"));
    CHECK(drill.page() == Contains("the trail ends at level 2"));
  }
}

TEST_CASE("options meant for rows apply to the last level") {
  Drill drill(Engine::sqlite, Engine::sqlite);
  fill(drill.a, 30);
  fill(drill.b, 30);
  drill.b.execute(
      "delete from t where id = 12; insert into t values (77, 1); update t set v = 2 where id = 3");

  CHECK_FALSE(drill.run(tens_then_rows(), {.only = {"only_a"}}).passed);
  CHECK(drill.cells() == "diff,id,column,a,b\nonly_a,12,,,\n");
  for (const char* tolerance : {"1", "v=1"}) {
    drill.run(tens_then_rows(), {.rules = {.tolerance = {tolerance}}});
    CHECK(drill.cells() == "diff,id,column,a,b\nonly_a,12,,,\nonly_b,77,,,\n");
  }
  CHECK(drill.run(tens_then_rows(), {.rules = {.tolerance = {"total=1"}}}).levels.at(0).differing == 2);
}

TEST_CASE("groups whose keys a rule alters are not matched in SQL") {
  Drill drill(Engine::sqlite, Engine::postgresql);
  drill.a.execute("create table t (id int, shop text, v int); insert into t values (1, 'x', 1), (2, 'x', 1)");
  drill.b.execute("create table t (id int, shop text, v int); insert into t values (1, 'X', 1), (2, 'X', 2)");
  drill.run({on_both({"shop"}, "select shop, sum(v) as total from t group by 1"),
             on_both({"id"}, "select id, v from t where {{match shop}}")},
            {.rules = {.ignore_case = {"shop"}}});
  CHECK(drill.cells() == "diff,id,column,a,b\nchanged,2,v,1,2\n");
  CHECK(drill.notices.starts_with("level 2 is read whole"));
}

TEST_CASE("a mistake in a level shows although the tables are equal") {
  Drill drill(Engine::sqlite, Engine::sqlite);
  fill(drill.a, 3);
  fill(drill.b, 3);
  const auto below = [&](const Level& level) { drill.run({tens_then_rows()[0], level}); };
  const auto query = [&](const std::string& sql) { below(on_both({"id"}, sql)); };
  CHECK_THROWS_WITH(query("select id from t"), Contains("level 2: side A: the query has no {{match}}"));
  CHECK_THROWS_WITH(query("select id from t where {{match id, v}}"), Contains("has 2 expressions"));
  CHECK_THROWS_WITH(query("select id from t where {{match (id}}"), Contains("is not closed"));
  CHECK_THROWS_WITH(query("select id from t where {{match}}"), Contains("lacks an expression"));
  CHECK_THROWS_WITH(query("select id from lost where {{match id}}"), Contains("lost"));
  CHECK_THROWS_WITH(query("select id from t where {{match lost}}"), Contains("lost"));
  CHECK_THROWS_WITH(
      below({{"id"}, "select id from t where {{match id}}", "select * from t where {{match id}}"}),
      Contains("A's query has 1 column and B's has 2"));
  CHECK_THROWS_WITH(drill.run(tens_then_rows(), {.rules = {.tolerance = {"lost=1"}}}), Contains("lost"));
}

}  // namespace rowdiff::test
