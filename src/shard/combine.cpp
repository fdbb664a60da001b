#include <fmt/chrono.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/deadline.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/comparison.h"
#include "compare/conduct.h"
#include "compare/repair.h"
#include "compare/stage.h"
#include "compare/summary_file.h"
#include "merge/merge.h"
#include "report/report.h"
#include "shard/part_set.h"
#include "shard/plan_file.h"
#include "shard/shards.h"
#include "sort/sorted_rows.h"

namespace rowdiff::shard {
namespace {

// Gives a report the differences of all parts, as the merge of one run would have.
class Retelling {
 public:
  Retelling(const PartSet& parts, const Pairing& pairing, const Resources& resources, Observer& observer)
      : parts_(parts),
        pairing_(pairing),
        resources_(resources),
        observer_(observer),
        stop_(resources.stop),
        workspace_{.memory = MemoryBudget(resources.kept_bytes), .temp_dir = resources.temp_dir} {}

  MergeResult tell(Report& report, bool needs_sorting) {
    Stage stage("combining", 1, observer_);
    std::optional<SortedRows> sorted;
    std::unique_ptr<RowStream> rows =
        stage.watch(0, parts_.read(pairing_), [](const Error& error) { return error; });
    if (needs_sorting) {
      sorted = SortedRows::sort(*rows, {}, workspace_, resources_.side_sort, stop_.source());
      rows = sorted->read();
    }
    MergeResult result{.diagnosis = Diagnosis(pairing_)};
    std::mutex mutex;
    run_parallel(resources_.threads, stop_.source(), [&](unsigned /*worker*/) {
      const MergeResult own = tell_batches(*rows, *report.slice_writer(stop_.source().get_token()));
      const std::scoped_lock lock(mutex);
      result.counts.add(own.counts);
      result.diagnosis.add(own.diagnosis);
    });
    // Every position counts from the very start, so all rows fall to one last slice.
    const Totals& totals = parts_.totals();
    const std::unique_ptr<SliceWriter> last = report.slice_writer(stop_.source().get_token());
    last->begin(slices_);
    last->end(totals.rows());
    if (result.counts.changed != totals.changed || result.counts.unpaired != totals.unpaired) {
      throw Error("the parts are damaged: their differences do not agree with their counts",
                  "run the shards again");
    }
    result.counts.equal = totals.equal;
    result.counts.duplicate_keys = totals.duplicate_keys;
    stage.finish();
    return result;
  }

  // What the differences do not tell.
  void complete(Summary& summary, const Options& options) const {
    const Totals& totals = parts_.totals();
    summary.a.fetched = totals.fetched[0];
    summary.b.fetched = totals.fetched[1];
    summary.method = totals.by_checksums > 0 ? "checksum" : "merge";
    summary.ruled_out = totals.ruled_out;
    summary.spilled_bytes = totals.spilled_bytes + workspace_.spilled_bytes;
    for (std::size_t column = 0; column < summary.columns.size(); ++column) {
      summary.columns[column].forgiven = totals.forgiven.at(column);
    }
    if (!options.recheck.empty()) {
      summary.recheck = {.wait = options.recheck, .keys = totals.rechecked, .settled = totals.settled};
    }
  }

 private:
  MergeResult tell_batches(RowStream& rows, SliceWriter& writer) {
    MergeResult result{.diagnosis = Diagnosis(pairing_)};
    DifferenceReader reader(pairing_);
    for (Batch batch; rows.read(batch, stop_.source().get_token()); ++slices_) {
      writer.begin(batch.sequence);
      for (const Row& row : batch.rows) {
        const Difference& difference = reader.read(row);
        count(difference, result);
        writer.add(difference);
      }
      writer.end(0);
    }
    return result;
  }

  void count(const Difference& difference, MergeResult& result) const {
    if (difference.kind != DiffKind::changed) {
      const Side side = difference.kind == DiffKind::only_a ? Side::a : Side::b;
      ++result.counts.unpaired.at(static_cast<std::size_t>(side));
      result.diagnosis.count_unpaired(side, side == Side::a ? difference.a : difference.b);
      return;
    }
    ++result.counts.changed;
    for (const std::uint32_t place : difference.changed) {
      const ColumnPair& column = pairing_.columns[place];
      result.diagnosis.count_changed(place, difference.a[column.index_a], difference.b[column.index_b]);
    }
  }

  const PartSet& parts_;
  const Pairing& pairing_;
  const Resources& resources_;
  Observer& observer_;
  LinkedStop stop_;
  Workspace workspace_;
  std::atomic<std::uint64_t> slices_ = 0;
};

// Parts stay valid for as long as their plan, so their age must not go unseen.
std::string when_run(const Plan& plan, const PartSet& parts) {
  const auto [first, last] = parts.starts();
  const auto clock = [](std::uint64_t seconds) {
    return fmt::format("{:%F %T}", fmt::gmtime(static_cast<std::time_t>(seconds)));
  };
  const bool live =
      plan.shards > 1 && std::ranges::count(plan.sides, SourceForm::database, &PlannedSide::form) > 0;
  return fmt::format(
      "{} started {} UTC{}", counted(plan.shards, "shard"),
      first == last ? "at " + clock(first) : fmt::format("from {} to {}", clock(first), clock(last)),
      live ? ", and each read a snapshot of its own" : "");
}

Summary combine_parts(const Plan& plan, const Options& options, const Resources& resources,
                      Observer& observer) {
  const Stopwatch stopwatch;
  const PartSet parts(plan, std::span(options.shard.operands).subspan(1), resources.stop);
  // A repair script rests on what B's catalog says, and has its server judge some values.
  Comparison comparison(options,
                        asks_for_repair(options) ? open_as_planned(plan, options, observer, resources.stop)
                                                 : stand_ins(plan, options),
                        resources, observer);
  observer.notice(when_run(plan, parts));
  Retelling retelling(parts, comparison.pairing(), resources, observer);
  const auto amend = [&](Summary& summary, const MergeCounts& /*counts*/) {
    retelling.complete(summary, options);
    summary.seconds = stopwatch.seconds();
  };
  return comparison.report(
      [&](Report& report) { return retelling.tell(report, plan.by_hash() && plan.shards > 1); },
      {.amend = amend});
}

}  // namespace

Summary combine(const Options& given, Observer& observer, const std::stop_token& stop) {
  Plan plan;
  Options options;
  try {
    plan = read_plan(given.shard.operands.at(0), stop);
    options = options_for(plan, given);
  } catch (const std::exception& failure) {
    record_failure(given, failure, 0);
    throw;
  }
  // Nothing is written before every part has been read whole.
  options.resources.sorted = false;
  return conduct(options, stop, [&](const Resources& resources) {
    return combine_parts(plan, options, resources, observer);
  });
}

}  // namespace rowdiff::shard
