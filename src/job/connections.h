#pragma once

#include <chrono>
#include <mutex>
#include <vector>

#include "compare/open_side.h"
#include "job/job.h"
#include "job/variables.h"

namespace rowdiff {

// Connections that wait for another check. Safe from several threads.
class ConnectionPool {
 public:
  explicit ConnectionPool(Observer& observer) : observer_(observer) {}

  // One that waits, or a new one. Its statements follow `stop`.
  std::shared_ptr<Database> take(const ConnectSettings& settings, const std::stop_token& stop);
  void put_back(const ConnectSettings& settings, std::shared_ptr<Database> database);

 private:
  struct Idle {
    ConnectSettings settings;
    std::shared_ptr<Database> database;
    std::chrono::steady_clock::time_point since;
  };

  std::optional<Idle> take_idle(const ConnectSettings& settings);

  Observer& observer_;
  std::mutex mutex_;
  std::vector<Idle> idle_;
};

// The connections of one check, from its setup to its teardown. One that ran either is not used again.
class CheckConnections {
 public:
  // All arguments outlive it. `options` are the check's, as they are for this run.
  CheckConnections(ConnectionPool& pool, const Check& check, const Options& options,
                   const Variables& variables)
      : pool_(pool), check_(check), options_(options), variables_(variables) {}

  // The first call connects, runs the setup and takes the snapshots of --one-snapshot. The statements follow
  // `stop` until the next call.
  const Databases& open(const std::stop_token& stop);
  // The SQL with its variables filled in for that side, which is open.
  std::string filled(Side side, std::string_view sql) const;
  // Runs the teardown of each side that was reached, whatever has happened, and returns the first failure.
  std::optional<Error> close(bool reusable);

 private:
  ConnectSettings settings_for(std::size_t side) const;
  void tear_down(std::size_t side, std::optional<Error>& failure);

  ConnectionPool& pool_;
  const Check& check_;
  const Options& options_;
  const Variables& variables_;
  bool opened_ = false;
  Databases databases_;
  std::vector<std::shared_ptr<void>> snapshots_;
};

}  // namespace rowdiff
