#include "merge/merge.h"

#include <atomic>
#include <mutex>

#include "base/parallel.h"
#include "merge/repeated_key.h"
#include "merge/slicer.h"

namespace rowdiff {
namespace {

// One thread's walk along its slices.
class Walker {
 public:
  Walker(Slicer& slicer, RowJudge& judge, RepeatedKey& repeated)
      : slicer_(slicer), judge_(judge), repeated_(repeated) {}

  bool walk_next_slice(const std::stop_token& stop) {
    if (!slicer_.next(slice_, stop)) {
      return false;
    }
    judge_.begin_slice(slice_.number);
    if (slice_.continues) {
      walk_long_key(stop);
    } else if (slice_.may_repeat) {
      walk<true>(joined(0), joined(1));
    } else {
      walk<false>(joined(0), joined(1));
    }
    judge_.end_slice();
    return true;
  }

 private:
  std::span<const Row> joined(std::size_t side) {
    const std::vector<Slice::Piece>& pieces = slice_.pieces[side];
    if (pieces.size() == 1) {
      return pieces.front().rows;
    }
    std::vector<Row>& rows = joined_[side];
    rows.clear();
    for (const Slice::Piece& piece : pieces) {
      rows.insert(rows.end(), piece.rows.begin(), piece.rows.end());
    }
    return rows;
  }

  // Removes and returns the rows that share the first key.
  template <bool may_repeat>
  static std::span<const Row> take_key(std::span<const Row>& rows) {
    constexpr std::size_t kAhead = 16;
    std::size_t count = 0;
    do {
      if (count + kAhead < rows.size()) {
        prefetch_payload(rows[count + kAhead]);
      }
      ++count;
    } while (may_repeat && count < rows.size() && compare_keys(rows.front(), rows[count]) == 0);
    return std::exchange(rows, rows.subspan(count)).first(count);
  }

  template <bool may_repeat>
  void walk(std::span<const Row> a, std::span<const Row> b) {
    while (!a.empty() || !b.empty()) {
      const std::strong_ordering order =
          a.empty() || b.empty() ? a.empty() <=> b.empty() : compare_keys(a[0], b[0]);
      const std::span<const Row> own_a = order <= 0 ? take_key<may_repeat>(a) : a.first(0);
      const std::span<const Row> own_b = order >= 0 ? take_key<may_repeat>(b) : b.first(0);
      if (may_repeat && (own_a.size() > 1 || own_b.size() > 1)) {
        repeated_.settle(own_a, own_b);
      } else if (order == 0) {
        judge_.pair(own_a[0], own_b[0], false);
      } else if (order < 0) {
        judge_.unpaired(Side::a, own_a[0], false);
      } else {
        judge_.unpaired(Side::b, own_b[0], false);
      }
    }
  }

  void walk_long_key(const std::stop_token& stop) {
    while (true) {
      for (const Side side : {Side::a, Side::b}) {
        for (const Slice::Piece& piece : slice_.pieces[static_cast<std::size_t>(side)]) {
          repeated_.add(side, piece.rows);
        }
      }
      if (!slice_.continues) {
        break;
      }
      slicer_.more(slice_, stop);
    }
    repeated_.settle();
  }

  Slicer& slicer_;
  RowJudge& judge_;
  RepeatedKey& repeated_;
  Slice slice_;
  std::array<std::vector<Row>, 2> joined_;
};

}  // namespace

MergeResult merge(const MergeSide& a, const MergeSide& b, const MergeSettings& settings, Workspace& workspace,
                  std::stop_source stop) {
  Slicer slicer(a.stream, a.rows, b.stream, b.rows, settings.threads);
  MergeResult result{.diagnosis = Diagnosis(a.rows.pairing)};
  std::mutex mutex;
  std::vector<MergeCounts> counts(settings.threads);
  std::atomic<bool> enough = false;

  run_parallel(settings.threads, stop, [&](unsigned worker) {
    const std::unique_ptr<SliceWriter> writer = settings.make_writer();
    RowJudge judge(a.rows, b.rows, *writer);
    RepeatedKey repeated(a.rows, b.rows, judge, workspace, settings.repeated_key_limits, stop);
    Walker walker(slicer, judge, repeated);
    const auto add_up = [&] {
      counts[worker] = judge.counts();
      result.counts = {};
      for (const MergeCounts& own : counts) {
        result.counts.add(own);
      }
    };
    while (!enough && walker.walk_next_slice(stop.get_token())) {
      if (settings.enough) {
        const std::scoped_lock lock(mutex);
        add_up();
        enough = settings.enough(result.counts);
      }
    }
    const std::scoped_lock lock(mutex);
    add_up();
    result.diagnosis.add(judge.diagnosis());
  });
  return result;
}

}  // namespace rowdiff
