#include "sort/run_stream.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/parallel.h"
#include "sort/key_sorter.h"

namespace rowdiff {
namespace {

// Loaded by the first batch that needs it, and freed with the last.
class Block {
 public:
  Block(const Run& run, BlockPlace place) : run_(run), place_(std::move(place)) {}

  std::span<const Row> rows() {
    const std::scoped_lock lock(mutex_);
    if (loaded_.rows.empty()) {
      Batch block;
      run_.load(place_, block);
      loaded_ = std::move(block);
    }
    return loaded_.rows;
  }

 private:
  const Run& run_;
  BlockPlace place_;
  std::mutex mutex_;
  Batch loaded_;
};

// A key that separates two batches; null before the first and after the last.
using Bound = std::shared_ptr<const std::string>;

// How many of the rows have keys up to the bound.
std::size_t count_up_to(std::span<const Row> rows, const Bound& bound) {
  if (!bound) {
    return rows.size();
  }
  Row limit;
  limit.set_key({bound->data(), bound->size() - Buffer::kPadding});
  return static_cast<std::size_t>(std::ranges::upper_bound(rows, limit, KeyLess()) - rows.begin());
}

struct Scratch {
  std::vector<Row> gathered;
  KeySorter sorter;
};

class RunStream final : public RowStream {
 public:
  RunStream(std::span<const Run> runs, const SortLimits& limits) : runs_(runs), current_(runs.size()) {
    std::size_t all_current = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      queue_block(run, 0);
      all_rows_ += runs[run].rows;
      all_current += runs[run].largest_block;
    }
    // Every batch searches a block of each run, which has to be worth it. But each thread has a few under
    // way.
    batch_bytes_ = std::max(limits.batch_bytes, all_current / (4 * std::max(2U, limits.threads)));
  }

  bool read(Batch& batch, const std::stop_token& stop) override {
    throw_if_cancelled(stop);
    batch.clear();
    const std::optional<Task> task = plan();
    if (!task) {
      return false;
    }
    batch.sequence = task->sequence;

    thread_local std::optional<Scratch> scratch;
    std::vector<Row>& gathered = (scratch ? *scratch : scratch.emplace()).gathered;
    gathered.clear();
    const auto gather = [&](const std::shared_ptr<Block>& block, bool begun) {
      const std::span<const Row> rest =
          block->rows().subspan(begun ? count_up_to(block->rows(), task->after) : 0);
      const std::span<const Row> own = rest.first(count_up_to(rest, task->up_to));
      if (!own.empty()) {
        gathered.insert(gathered.end(), own.begin(), own.end());
        batch.shared.push_back(block);
      }
    };
    // Other threads load the blocks that were begun, and have finished by the time those are needed.
    for (const auto& block : task->fresh) {
      gather(block, false);
    }
    for (const auto& block : task->begun) {
      if (block) {
        gather(block, true);
      }
    }

    if (oversized(batch.rows)) {
      batch.rows = std::vector<Row>();
    }
    batch.rows.resize(gathered.size());
    std::ranges::transform(scratch->sorter.order(gathered), batch.rows.begin(),
                           [rows = gathered.data()](std::uint64_t position) { return rows[position]; });
    rows_read_ += gathered.size();
    if (oversized(gathered)) {
      scratch.reset();
    }
    return true;
  }

  std::optional<double> fraction_read() const override {
    return all_rows_ == 0 ? 1 : static_cast<double>(rows_read_) / static_cast<double>(all_rows_);
  }

 private:
  // Where one key fills many runs, a batch can take in a whole block of each. That memory is not kept.
  bool oversized(const std::vector<Row>& rows) const {
    return rows.capacity() * sizeof(Row) > 4 * batch_bytes_;
  }

  struct Task {
    std::uint64_t sequence = 0;
    std::vector<std::shared_ptr<Block>> begun;  // their rows up to `after` went to earlier batches
    std::vector<std::shared_ptr<Block>> fresh;
    Bound after;
    Bound up_to;
  };

  struct Upcoming {
    std::size_t run;
    BlockPlace place;
  };

  static bool starts_later(const Upcoming& one, const Upcoming& other) {
    return one.place.first_key > other.place.first_key;
  }

  void queue_block(std::size_t run, std::uint64_t at) {
    if (at < runs_[run].size) {
      upcoming_.push_back({.run = run, .place = runs_[run].block_at(at)});
      std::ranges::push_heap(upcoming_, starts_later);
    }
  }

  std::optional<Task> plan() {
    const std::scoped_lock lock(mutex_);
    if (upcoming_.empty()) {
      return std::nullopt;
    }
    Task task{.sequence = sequence_++, .begun = current_, .after = bound_};
    for (std::size_t bytes = 0; bytes < batch_bytes_ && !upcoming_.empty();) {
      std::ranges::pop_heap(upcoming_, starts_later);
      Upcoming next = std::move(upcoming_.back());
      upcoming_.pop_back();
      queue_block(next.run, next.place.end());
      bytes += next.place.header.working_size(false);
      current_[next.run] = std::make_shared<Block>(runs_[next.run], std::move(next.place));
      task.fresh.push_back(current_[next.run]);
    }
    if (upcoming_.empty()) {
      current_.clear();
    } else {
      bound_ = std::make_shared<std::string>(upcoming_.front().place.first_key +
                                             std::string(Buffer::kPadding, '\0'));
      task.up_to = bound_;
    }
    return task;
  }

  std::span<const Run> runs_;
  std::size_t batch_bytes_ = 0;
  std::uint64_t all_rows_ = 0;
  std::atomic<std::uint64_t> rows_read_ = 0;

  std::mutex mutex_;
  std::vector<Upcoming> upcoming_;               // a heap of each run's next block
  std::vector<std::shared_ptr<Block>> current_;  // each run's block before that
  Bound bound_;
  std::uint64_t sequence_ = 0;
};

}  // namespace

std::unique_ptr<RowStream> merge_runs(std::span<const Run> runs, const SortLimits& limits) {
  return std::make_unique<RunStream>(runs, limits);
}

}  // namespace rowdiff
