#include <doctest/doctest.h>
#include <fmt/core.h>

#include <atomic>
#include <thread>

#include "rowdiff/compare.h"
#include "support/scratch_database.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

// Writes to a table without pause, and to its copy some steps later. Each step has keys of its own.
class Replication {
 public:
  static constexpr int kLag = 2;

  Replication(const ScratchDatabase& source, const ScratchDatabase& copy)
      : writer_([&](const std::stop_token& stop) {
          for (int step = 0; !stop.stop_requested(); steps_ = ++step, steps_.notify_all()) {
            source.execute(change(step));
            if (step >= kLag) {
              copy.execute(change(step - kLag));
            }
          }
        }) {}

  // Until all that has been written so far has reached the copy.
  void wait_out_the_lag() const {
    for (const int goal = steps_ + kLag + 1; steps_ < goal;) {
      steps_.wait(std::min<int>(steps_, goal - 1));
    }
  }

 private:
  static std::string change(int step) {
    return fmt::format(
        "begin; update t set v = v + 1 where id = {}; delete from t where id = {}; "
        "insert into t values ({}, 0); commit",
        100 + (2 * step), 101 + (2 * step), 1'000'000 + step);
  }

  std::atomic<int> steps_ = 0;
  std::jthread writer_;
};

// Stretches the wait to the lag, however slow the machine is.
class Waiter final : public Observer {
 public:
  Waiter(const Replication& replication, const ScratchDatabase& postgresql)
      : replication_(replication), postgresql_(postgresql) {}

  void progress(const Progress& progress) override {
    if (progress.stage == "waiting") {
      replication_.wait_out_the_lag();
      open_transactions = postgresql_.execute(
          "select count(*) from pg_stat_activity where datname = current_database() and "
          "application_name <> 'psql' and backend_type = 'client backend' and xact_start is not null");
    }
  }

  std::string open_transactions;

 private:
  const Replication& replication_;
  const ScratchDatabase& postgresql_;
};

}  // namespace

TEST_CASE("a lagging copy under constant writes shows the planted faults and nothing else") {
  const ScratchDatabase source(Engine::postgresql);
  const ScratchDatabase copy(Engine::mariadb);
  const std::string create = "create table t (id int primary key, v int); insert into t ";
  source.execute(create + "select i, i from generate_series(1, 20000) i");
  copy.execute(create +
               "select seq, seq from seq_1_to_20000; update t set v = -1 where id = 7; "
               "delete from t where id = 42; insert into t values (0, 0)");
  const Replication replication(source, copy);
  replication.wait_out_the_lag();

  for (const bool odbc : {false, true}) {
    CAPTURE(odbc);
    const ScratchFolder folder;
    Waiter waiter(replication, source);
    const Summary summary = compare({.both = {.table = "t"},
                                     .a = {.source = source.source()},
                                     .b = {.source = copy.source()},
                                     .recheck = "1ms",
                                     .output = {.files = {folder.path("r.cells.csv")}},
                                     .resources = {.odbc = odbc}},
                                    waiter);

    CHECK(folder.read("r.cells.csv") == "diff,id,column,a,b\nonly_b,0,,,\nchanged,7,v,7,-1\nonly_a,42,,,\n");
    CHECK(waiter.open_transactions == "0\n");
    const Recheck recheck = summary.recheck.value_or(Recheck());
    CHECK(recheck.settled > 0);
    CHECK(recheck.keys == recheck.settled + 3);
    // Each step deletes one row and inserts one.
    CHECK(summary.a.rows == 20'000);
    CHECK(summary.b.rows == 20'000);
    CHECK(summary.equal == 19'998);
    CHECK(summary.a.fetched < 21'000);
  }
}

}  // namespace rowdiff::test
