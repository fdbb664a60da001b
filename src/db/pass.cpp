#include "db/pass.h"

#include <fmt/core.h>

#include <atomic>
#include <deque>

#include "base/read_ahead.h"
#include "db/interrupt.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kBatchesAhead = 4;
// A connection has to hold a whole range while those before it are handed out, or it would idle.
constexpr std::size_t kBatchesPerRange = 8;
constexpr std::size_t kBatchesAheadInRanges = 12;

// Reads some ranges of a scan over one connection. An empty batch follows each.
class RangeReader {
 public:
  RangeReader(Session& session, Scan scan, std::vector<std::string> conditions, std::size_t depth)
      : session_(session), scan_(std::move(scan)), conditions_(std::move(conditions)) {
    session_.dialect->start_pass();
    ahead_.emplace(depth, [this](Batch& batch, const std::stop_token& /*stop*/) { return produce(batch); });
  }
  RangeReader(const RangeReader&) = delete;
  RangeReader& operator=(const RangeReader&) = delete;

  ~RangeReader() {
    {
      const std::jthread canceller = keep_cancelling(*session_.connection);
      ahead_.reset();
      cursor_.reset();
    }
    try {
      session_.dialect->end_pass();
    } catch (const Error& error) {
      // The connection is lost, which its next statement will report.
      session_.connection->messenger().detail(error.what());
    }
  }

  void next(Batch& batch, const std::stop_token& stop) { ahead_->next(batch, stop); }

 private:
  bool produce(Batch& batch) {
    if (range_ == conditions_.size()) {
      return false;
    }
    if (!cursor_) {
      scan_.condition = conditions_[range_];
      cursor_ = session_.dialect->read(scan_);
    }
    if (!cursor_->fetch(batch)) {
      batch.clear();
      cursor_.reset();
      ++range_;
    }
    return true;
  }

  Session& session_;
  Scan scan_;
  std::vector<std::string> conditions_;
  std::size_t range_ = 0;
  std::unique_ptr<Cursor> cursor_;
  std::optional<ReadAhead<Batch>> ahead_;
};

// A further connection, in the snapshot of the first. Closing it rolls it back.
struct Helper {
  Helper(const Connector& connector, const Split& split)
      : session(connector.connect()), interrupter(*session.connection, connector.stop, kTimeToCancel) {
    session.dialect->join(split);
  }

  Session session;
  Interrupter interrupter;
};

// The connections take the ranges in turn, and their batches are handed out in the same turns.
class Pass final : public RowStream {
 public:
  Pass(const Connector& connector, Session& session, Scan scan, unsigned connections)
      : messenger_(connector.messenger), relation_(scan.relation), session_(session) {
    std::vector<std::string> conditions{scan.condition};
    if (connections > 1) {
      if (const auto split = session.dialect->split(scan, kBatchesPerRange * scan.batch_bytes)) {
        join(connector, *split, std::min<std::size_t>(connections, split->conditions.size()) - 1);
        if (!helpers_.empty()) {
          conditions = split->conditions;
          scan.expected_rows = split->expected_rows;
        }
      }
    }
    ranges_ = conditions.size();
    const std::size_t readers = helpers_.size() + 1;
    for (std::size_t reader = 0; reader < readers; ++reader) {
      std::vector<std::string> share;
      for (std::size_t range = reader; range < ranges_; range += readers) {
        share.push_back(conditions[range]);
      }
      readers_.emplace_back(reader == 0 ? session : helpers_[reader - 1].session, scan, std::move(share),
                            readers == 1 ? kBatchesAhead : kBatchesAheadInRanges);
    }
  }

  bool read(Batch& batch, const std::stop_token& stop) override {
    const Turn turn(*this, stop);
    for (; range_ < ranges_; ++range_) {
      messenger_.at(relation_.name, [&] { readers_[range_ % readers_.size()].next(batch, stop); });
      if (!batch.rows.empty()) {
        batch.sequence = batches_++;
        rows_ += batch.rows.size();
        session_.bytes_read += batch.payloads.size();
        return true;
      }
    }
    ended_ = true;
    return false;
  }

  std::optional<double> fraction_read() const override {
    constexpr double kNearlyAll = 0.99;
    if (ended_) {
      return 1;
    }
    if (relation_.estimated_rows.value_or(0) == 0 || !relation_.where.empty()) {
      return std::nullopt;
    }
    return std::min(static_cast<double>(rows_) / static_cast<double>(*relation_.estimated_rows), kNearlyAll);
  }

 private:
  // Like a lock, but the wait for it can be cancelled.
  class Turn {
   public:
    Turn(Pass& pass, const std::stop_token& stop) : pass_(pass) {
      std::unique_lock lock(pass_.mutex_);
      pass_.turn_ended_.wait(lock, stop, [&] { return !pass_.reading_; });
      throw_if_cancelled(stop);
      pass_.reading_ = true;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      const std::scoped_lock lock(pass_.mutex_);
      pass_.reading_ = false;
      pass_.turn_ended_.notify_all();
    }

   private:
    Pass& pass_;
  };

  void join(const Connector& connector, const Split& split, std::size_t helpers) {
    try {
      while (helpers_.size() < helpers) {
        throw_if_cancelled(connector.stop);
        helpers_.emplace_back(connector, split);
      }
    } catch (const Error& error) {
      messenger_.detail(fmt::format("{}: no further connection: {}", relation_.name, error.what()));
    }
  }

  const Messenger& messenger_;
  const Relation& relation_;
  Session& session_;
  std::deque<Helper> helpers_;
  std::deque<RangeReader> readers_;
  std::mutex mutex_;
  std::condition_variable_any turn_ended_;
  bool reading_ = false;
  std::size_t ranges_ = 0;
  std::size_t range_ = 0;
  std::uint64_t batches_ = 0;
  std::atomic<std::uint64_t> rows_ = 0;
  std::atomic<bool> ended_ = false;
};

}  // namespace

std::unique_ptr<RowStream> start_pass(const Connector& connector, Session& session, const Scan& scan,
                                      unsigned connections) {
  return std::make_unique<Pass>(connector, session, scan, connections);
}

}  // namespace rowdiff::db
