#include "job/connections.h"

#include <algorithm>

#include "base/deadline.h"
#include "base/parallel.h"
#include "db/interrupt.h"
#include "row/duration.h"

namespace rowdiff {
namespace {

using namespace std::chrono_literals;

// The server may have closed a connection that waited longer.
constexpr auto kSurelyAlive = 1s;
constexpr std::chrono::nanoseconds kLeastTeardownTime = 1min;

Error during(std::string_view step, std::size_t side, const Error& error) {
  return on_side(static_cast<Side>(side), Error(std::string(step) + error.what(), error.hint()));
}

}  // namespace

std::shared_ptr<Database> ConnectionPool::take(const ConnectSettings& settings, const std::stop_token& stop) {
  while (const std::optional<Idle> idle = take_idle(settings)) {
    try {
      idle->database->follow(stop);
      if (std::chrono::steady_clock::now() - idle->since > kSurelyAlive) {
        idle->database->hold_snapshot();
      }
      return idle->database;
    } catch (const Error& error) {
      observer_.detail(error.what());
    }
  }
  return db::connect_until(stop, settings, observer_);
}

void ConnectionPool::put_back(const ConnectSettings& settings, std::shared_ptr<Database> database) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(
      {.settings = settings, .database = std::move(database), .since = std::chrono::steady_clock::now()});
}

std::optional<ConnectionPool::Idle> ConnectionPool::take_idle(const ConnectSettings& settings) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(idle_, settings, &Idle::settings);
  if (found == idle_.end()) {
    return std::nullopt;
  }
  Idle idle = std::move(*found);
  idle_.erase(found);
  return idle;
}

const Databases& CheckConnections::open(const std::stop_token& stop) {
  const auto on_each_database = [&](std::string_view step, const auto& work) {
    for (std::size_t side = 0; side < 2; ++side) {
      try {
        if (names_database((side == 0 ? options_.a : options_.b).source)) {
          work(side, databases_.at(side));
        }
      } catch (const Error& error) {
        throw during(step, side, error);
      }
    }
  };
  if (std::exchange(opened_, true)) {
    on_each_database("", [&](std::size_t /*side*/, auto& database) { database->follow(stop); });
    return databases_;
  }
  if (check_.obstacle) {
    throw Error(*check_.obstacle);
  }
  on_each_database(
      "", [&](std::size_t side, auto& database) { database = pool_.take(settings_for(side), stop); });
  on_each_database("setup: ", [&](std::size_t side, auto& database) {
    std::vector<std::string> statements = check_.scripts.at(side).setup;
    for (std::string& sql : statements) {
      sql = filled(static_cast<Side>(side), sql);
    }
    if (!statements.empty()) {
      database->run_script(statements);
    }
  });
  if (options_.job.one_snapshot) {
    on_each_database(
        "", [&](std::size_t /*side*/, auto& database) { snapshots_.push_back(database->hold_snapshot()); });
  }
  throw_if_cancelled(stop);
  return databases_;
}

std::string CheckConnections::filled(Side side, std::string_view sql) const {
  Database& database = *databases_.at(static_cast<std::size_t>(side));
  return variables_.filled(
      sql, [&](std::string_view text) { return database.quoted(text); }, database.lexicon());
}

std::optional<Error> CheckConnections::close(bool reusable) {
  for (const std::shared_ptr<Database>& database : databases_) {
    if (database) {
      database->follow({});
    }
  }
  snapshots_.clear();
  std::optional<Error> failure;
  for (std::size_t side = 0; side < 2; ++side) {
    if (databases_.at(side) && !check_.scripts.at(side).teardown.empty()) {
      tear_down(side, failure);
    } else if (databases_.at(side) && reusable && check_.scripts.at(side).empty()) {
      pool_.put_back(settings_for(side), databases_.at(side));
    }
    databases_.at(side) = nullptr;
  }
  return failure;
}

ConnectSettings CheckConnections::settings_for(std::size_t side) const {
  const SideOptions& own = side == 0 ? options_.a : options_.b;
  const Options bare{.a = {.source = own.source, .password = own.password},
                     .b = {.source = own.source, .password = own.password}};
  ConnectSettings settings = connect_settings(options_of(bare, static_cast<Side>(side)), options_.resources);
  if (!check_.scripts.at(side).empty()) {
    settings.for_scripts = true;
    settings.max_connections = 1;  // another would lack what the setup made
  }
  return settings;
}

// It has time of its own, since it also runs after a time-out.
void CheckConnections::tear_down(std::size_t side, std::optional<Error>& failure) {
  const std::string& timeout = options_.resources.timeout;
  const Deadline deadline(
      timeout.empty() ? std::nullopt
                      : std::optional(std::max(parse_duration("--timeout", timeout), kLeastTeardownTime)),
      {});
  std::shared_ptr<Database>& database = databases_.at(side);
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      failure = failure.value_or(during("teardown: ", side, error));
    } catch (const Cancelled&) {
      failure = failure.value_or(during("teardown: ", side, Error("timed out")));
    }
  };
  attempt([&] {
    try {
      database->follow(deadline.token());
      database->run_script({});
    } catch (const Error&) {
      // The connection is lost, but what the setup committed is still there.
      database = nullptr;
      database = pool_.take(settings_for(side), deadline.token());
    }
    for (const std::string& sql : check_.scripts.at(side).teardown) {
      attempt([&] { database->run_script({filled(static_cast<Side>(side), sql)}); });
    }
  });
}

}  // namespace rowdiff
