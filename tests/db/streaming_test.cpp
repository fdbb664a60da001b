#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <set>
#include <thread>

#include "base/parallel.h"
#include "db/reading.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

using namespace std::chrono_literals;

// A query with one column, n, from 1 to `count`.
std::string series(Engine engine, std::uint64_t count) {
  if (engine == Engine::sqlite) {
    return fmt::format(
        "with recursive s(n) as (select 1 union all select n + 1 from s where n < {}) select n from s",
        count);
  }
  return engine == Engine::postgresql ? fmt::format("select generate_series(1, {}) as n", count)
                                      : fmt::format("select seq as n from seq_1_to_{}", count);
}

void make_table(const ScratchDatabase& database, std::uint64_t rows) {
  database.execute(
      fmt::format("{} create table t(id int primary key, v int); insert into t select n, n from ({}) s;",
                  database.engine() == Engine::sqlite ? "pragma journal_mode = wal;" : "",
                  series(database.engine(), rows)));
}

std::size_t heap_in_use() {
  const struct mallinfo2 heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST_CASE("a table is read again in the same snapshot, also after a pass was abandoned") {
  for (const Engine engine : kDialectEngines) {
    const ScratchDatabase database(engine);
    make_table(database, Share().amount(100'000));
    both_ways(database, [&](Client& client) {
      auto table = client.table();
      const ReadRequest request{.key = {0}, .in_key_order = true, .batch_bytes = 4096};
      const Rows before = read_rows(*table, request);
      database.execute("update t set v = v + 1 where id = (select * from (select max(id) - 1 from t) late)");
      for (int attempt = 0; attempt < 5; ++attempt) {
        const auto stream = table->read(request);
        Batch batch;
        CHECK((attempt == 0 || stream->read(batch, {})));
      }
      CHECK((read_rows(*table, request) == before));
      table.reset();
      CHECK((read_rows(*client.table(), request) != before));
    });
  }
}

TEST_CASE("nothing is written") {
  for (const Engine engine : {Engine::sqlite, Engine::postgresql, Engine::mariadb, Engine::virtuoso}) {
    const ScratchDatabase database(engine);
    database.execute("create table t(id int); insert into t values (1);");
    if (engine == Engine::postgresql) {
      database.execute("create function wipe() returns int language sql as 'delete from t; select 1'");
    } else if (engine == Engine::mariadb) {
      database.execute(
          "delimiter //\ncreate function wipe() returns int begin delete from t; return 1; end //");
    }
    both_ways(database, [](Client& client) {
      for (const char* sql :
           {"delete from t", "delete from t returning id",
            "with d as (delete from t returning id) select * from d", "select wipe()", "drop table t"}) {
        INFO(std::string(sql));
        failure_of([&] { read_rows(*client.query(sql)); });
      }
      CHECK(read_rows(*client.table()).size() == 1);
    });
  }
}

TEST_CASE("an error in the middle is final, and names the table") {
  for (const Engine engine : kDialectEngines) {
    const ScratchDatabase database(engine);
    make_table(database, 30'000);
    const char* const fault = engine == Engine::sqlite ? "abs(-9223372036854775807 - id / 25000)"
                                                       : "9223372036854775807 + floor(id / 25000)::bigint";
    database.execute(fmt::format("create view broken as select id, {} as v from t",
                                 engine == Engine::mariadb ? "9223372036854775807 + id div 25000" : fault));
    both_ways(database, [](Client& client) {
      const auto view = client.table("broken");
      const auto stream = view->read({});
      const std::string failure = failure_of([&] { drain(*view, *stream); });
      CHECK_HOLDS(failure, "broken: ");
      CHECK_HOLDS(failure, "SQLSTATE");
      CHECK(failure_of([&] { drain(*view, *stream); }) == failure);
    });
  }
}

TEST_CASE("a lost connection is not the end of the rows") {
  for (const Engine engine : {Engine::postgresql, Engine::mariadb}) {
    const ScratchDatabase database(engine);
    database.execute(fmt::format(
        "create table t(id int primary key, v text); insert into t select n, repeat('x', 1500) from ({}) s",
        series(engine, 30'000)));
    both_ways(database, [&](Client& client) {
      const char* const who =
          engine == Engine::postgresql ? "select pg_backend_pid()" : "select connection_id()";
      const std::string id = shown(read_rows(*client.query(who)));
      const auto table = client.table();
      auto stream = table->read({});
      Batch batch;
      REQUIRE(stream->read(batch, {}));
      database.execute(engine == Engine::postgresql ? fmt::format("select pg_terminate_backend({})", id)
                                                    : "kill " + id);
      const std::string failure = failure_of([&] { drain(*table, *stream); });
      CHECK_HOLDS(failure, "SQLSTATE");
      CHECK(failure.find("SQLSTATE 00000") == std::string::npos);
      stream.reset();
      failure_of([&] { read_rows(*table); });
    });
  }
}

TEST_CASE("an error after many rows keeps its cause") {
  for (const Engine engine : {Engine::postgresql, Engine::mariadb}) {
    const ScratchDatabase database(engine);
    both_ways(database, [&](Client& client) {
      const auto query =
          client.query(fmt::format("select exp(n * pi() / 100) from ({}) s", series(engine, 30'000)));
      const std::string failure = failure_of([&] { read_rows(*query); });
      CHECK_HOLDS(failure, "out of range");
      CHECK_HOLDS(failure, "SQLSTATE 22003");
    });
  }
}

TEST_CASE("a result that MariaDB cuts with no more than a warning is an error") {
  const ScratchDatabase database(Engine::mariadb);
  database.execute(R"(
      create table t(id int primary key, v text); insert into t select seq, 'x' from seq_1_to_2000;
      create view huge as select repeat(v, 2000000000) v from t where id = 1;)");
  both_ways(database, [](Client& client) {
    const auto failure = [&](const std::string& sql) {
      return failure_of([&] { read_rows(*client.query(sql)); });
    };
    CHECK_HOLDS(failure("select * from t limit rows examined 1000"), "may be incomplete");
    CHECK_HOLDS(failure_of([&] { read_rows(*client.table("huge")); }), "max_allowed_packet");
    CHECK(shown(read_rows(*client.query("select cast('7 up' as signed)"))) == "7");
    // The server's default ends a recursion after 1,000 steps.
    CHECK(shown(read_rows(*client.query("with recursive r(n) as (select 1 union all select n + 1 from r "
                                        "where n < 3000) select max(n) from r"))) == "3000");
  });
}

TEST_CASE("destroying a stream cancels a statement that would never end") {
  for (const Engine engine : kDialectEngines) {
    const ScratchDatabase database(engine);
    database.execute("create table t(v text); insert into t values ('x')");
    const std::string endless = series(engine, 2'000'000'000'000);
    both_ways(database, [&](Client& client) {
      const auto query = client.query(fmt::format("select max(n % 7) from ({}) s", endless));
      auto stream = query->read({});
      std::stop_source stop;
      const std::jthread impatient([&] {
        std::this_thread::sleep_for(100ms);
        stop.request_stop();
      });
      Batch batch;
      CHECK_THROWS_AS(stream->read(batch, stop.get_token()), Cancelled);
      stream.reset();
    });
    both_ways(database, [&](Client& client) {
      if (engine != Engine::mariadb || !client.odbc) {
        const auto query = client.query(endless);
        Batch batch;
        CHECK(query->read({})->read(batch, {}));
      }
      CHECK(client.text() == "x");
    });
  }
}

TEST_CASE("a statement is waited for where the driver cannot cancel it") {
  const ScratchDatabase database(Engine::virtuoso);
  database.execute("create table t(v varchar(1)); insert into t values ('x');");
  const Client client({.source = database.source()});
  {
    const auto query = client.query("select delay(0.3) from t");
    const auto stream = query->read({});
    std::this_thread::sleep_for(100ms);
  }
  CHECK(client.text() == "x");
}

TEST_CASE("memory stays fixed when short values give way to long ones") {
  const std::size_t long_values = Share().amount(100);
  for (const Engine engine : kDialectEngines) {
    const ScratchDatabase database(engine);
    database.execute(fmt::format(
        "create table t(id int primary key, v {}); insert into t select n, {} from ({}) s",
        engine == Engine::mariadb ? "longtext compressed" : "text",
        engine == Engine::sqlite ? "printf('%.*c', case when n > 30000 then 1000000 else 1 end, 'x')"
                                 : "repeat('x', case when n > 30000 then 1000000 else 1 end)",
        series(engine, 30'000 + long_values)));
    both_ways(database, [&](Client& client) {
      const auto table = client.table();
      const std::size_t before = heap_in_use();
      std::size_t most = 0;
      std::size_t bytes = 0;
      const auto stream = table->read({});
      for (Batch batch; stream->read(batch, {}); bytes += batch.payloads.size()) {
        most = std::max(most, heap_in_use());
      }
      CHECK(bytes > long_values * 1'000'000);
      CHECK(most < before + 45'000'000);
      CHECK(client.heard.notices() == "");
    });
  }
}

TEST_CASE("progress follows the estimate") {
  for (const Engine engine : kDialectEngines) {
    const ScratchDatabase database(engine);
    make_table(database, 20'000);
    database.execute(engine == Engine::mariadb ? "analyze table t" : "analyze t");
    both_ways(database, [](Client& client) {
      const auto table = client.table();
      const auto stream = table->read({.batch_bytes = 4096});
      Batch batch;
      for (std::size_t rows = 0; rows < 10'000; rows += batch.rows.size()) {
        REQUIRE(stream->read(batch, {}));
      }
      CHECK(stream->fraction_read().value_or(0) == doctest::Approx(0.5).epsilon(0.15));
      drain(*table, *stream);
      CHECK(stream->fraction_read() == 1);
    });
  }
}

TEST_CASE("MariaDB is read through ODBC in pages of any unique key") {
  const ScratchDatabase database(Engine::mariadb);
  // A text column makes the first pages small.
  const std::vector<std::pair<std::string, std::string>> keys{
      {"k bigint unsigned, n int", "18446744073709551615 - seq div 3, seq"},
      {"k decimal(30,10), n int", "12345678901234567890 + seq div 3 * 0.0000000001, seq"},
      {"k varchar(9), n int", "elt(seq % 6 + 1, 'a', 'A', 'á', 'a ', 'it''s\\\\', '😀'), seq"},
      {"k char(3) character set latin1 collate latin1_german2_ci, n int",
       "elt(seq % 4 + 1, 'ä', 'ae', 'ß', ''), seq"},
      {"k varchar(3) character set utf16, n int", "elt(seq % 3 + 1, 'ä', 'z', '😀'), seq"},
      {"k varbinary(9), n int", "unhex(hex(seq % 7 * 40)), seq"},
      {"k datetime(6), n int", "'2024-01-01' + interval seq div 3 microsecond, seq"},
      {"k time, n int", "sec_to_time(cast(seq div 3 as signed) - 100), seq"},
      {"k uuid, n int", "concat(left(md5(seq % 50), 12), '1aaa8bbb', right(md5(seq % 50), 12)), seq"},
      {"k enum('z','b,c','a'), n int", "seq % 3 + 1, seq"},
      {"k bit(9), n int", "seq div 3, seq"}};
  for (const auto& [columns, values] : keys) {
    INFO(columns);
    database.execute(
        fmt::format("create or replace table t({}, v text, id int, primary key (k, n)); insert into t select "
                    "{}, 'v', seq from seq_1_to_1000",
                    columns, values));
    both_ways(database, [](Client& client) {
      const Rows rows =
          read_rows(*client.table("t", "id <> 5 or id is null"), {.wanted = {false, false, true, true}});
      std::set<std::string> ids;
      for (const auto& row : rows) {
        ids.insert(row[3].bytes);
      }
      CHECK(rows.size() == 999);
      CHECK(ids.size() == 999);
      CHECK(client.heard.notices() == "");
      CHECK((occurrences(client.heard.details(), "FORCE INDEX") > 6) == client.odbc);
    });
  }
}

TEST_CASE("MariaDB is never paged on a key that may repeat, and a notice says what that costs") {
  const ScratchDatabase database(Engine::mariadb);
  database.execute("create table t(k int unique, v text); insert into t select null, 'v' from seq_1_to_1000");
  both_ways(database, [](Client& client) {
    CHECK(read_rows(*client.table(), {.key = {0}}).size() == 1000);
    CHECK(occurrences(client.heard.notices(), "whole result in memory") == (client.odbc ? 1 : 0));
  });
}

TEST_CASE("a limit that MariaDB gives new sessions shortens no result") {
  const ScratchDatabase database(Engine::mariadb);
  make_table(database, 100);
  const std::string& url = database.source();
  // The driver runs INITSTMT first, which stands in for a global setting that would upset other tests.
  const Client client({.source = fmt::format("odbc:Driver=MariaDB "
                                             "Unicode;SERVER=127.0.0.1;PORT={};UID=root;DATABASE={};CHARSET="
                                             "utf8;INITSTMT={{SET sql_select_limit = 1}}",
                                             port_of(url), database_of(url))});
  CHECK(read_rows(*client.query("select * from t")).size() == 100);
  CHECK(shown(read_rows(*client.query("select _utf8mb4 x'f09f9880'"))) == "😀");
}

TEST_CASE("a large PostgreSQL table is read in ranges over connections that share a snapshot") {
  const ScratchDatabase database(Engine::postgresql);
  const std::string user = fmt::format("single{}", ::getpid());
  database.execute(fmt::format(R"(
      create table t(id bigint primary key, v int);
      insert into t select case when n % 2 = 0 then n else n::bigint * n * -100000000 end, 0 from generate_series(1, 200000) n order by 1;
      analyze t;
      insert into t values (-9223372036854775808, 0), (9223372036854775807, 0);
      create table small as select * from t limit 1000; alter table small add primary key (id); analyze small;
      create user {0} password 'secret' connection limit 1; grant select on t to {0};)",
                               user));
  const ReadRequest request{.key = {0}, .in_key_order = true, .batch_bytes = 8192, .threads = 9};
  both_ways(database, [&](Client& client) {
    read_rows(*client.table("small"), request);
    const auto table = client.table();
    const Rows serial = read_rows(*table, {.key = {0}, .in_key_order = true});
    CHECK(occurrences(client.heard.details(), "SET TRANSACTION SNAPSHOT") == 0);
    database.execute("update t set v = v + 1 where id % 1000 = 0");
    CHECK((read_rows(*table, request) == serial));
    CHECK(occurrences(client.heard.details(), "SET TRANSACTION SNAPSHOT") == 3);
    Batch batch;
    CHECK(table->read(request)->read(batch, {}));

    const auto stream = table->read(request);
    std::atomic<std::size_t> rows = 0;
    run_parallel(3, {}, [&](unsigned /*worker*/) {
      for (Batch own; stream->read(own, {});) {
        rows += own.rows.size();
      }
    });
    CHECK(rows == 200'002);
  });
  const std::string& url = database.source();
  for (const bool odbc : {false, true}) {
    while (database.execute(
               fmt::format("select count(*) from pg_stat_activity where usename = '{}'", user)) != "0\n") {
    }
    const Client client({.source = with_user(url, user), .password = "secret", .odbc_only = odbc});
    CHECK(read_rows(*client.table(), request).size() == 200'002);
    CHECK_HOLDS(client.heard.details(), "too many connections");
  }
}

TEST_CASE("through ODBC a range comes as one text, unless its rows are too many or too long") {
  const ScratchDatabase database(Engine::postgresql);
  database.execute(R"(
      create table t(v text, id int primary key, b bytea) with (autovacuum_enabled = false);
      insert into t select (array[null, '', e'\001\002é'])[n % 3 + 1], 10 * n, nullif(n % 2, 0)::text::bytea
        from generate_series(1, 200000) n;
      analyze t;
      delete from t where id between 1000000 and 1200000;)");
  const Client lane({.source = database.source()});
  const ReadRequest request{.key = {1}, .in_key_order = true, .batch_bytes = 8192, .threads = 2};
  const auto cursors = [&] {
    const Client client({.source = database.source(), .odbc_only = true});
    CHECK((read_rows(*client.table(), request) == read_rows(*lane.table(), request)));
    return occurrences(client.heard.details(), "DECLARE");
  };
  CHECK(cursors() == 0);
  constexpr std::array kExcesses{"repeat('x', 90000), 1900001",
                                 "repeat('x', 20000), 1900001 + 2 * n from generate_series(1, 900) n",
                                 "'x', 2000000 + 2 * n + 1 from generate_series(1, 20000) n"};
  for (const char* const rows : Share().of(kExcesses)) {
    INFO(std::string(rows));
    database.execute(fmt::format("delete from t where id % 2 = 1; insert into t select {}", rows));
    CHECK(cursors() > 0);
  }
}

}  // namespace
}  // namespace rowdiff::test
