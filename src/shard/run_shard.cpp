#include <fmt/core.h>

#include <ctime>

#include "base/words.h"
#include "compare/comparison.h"
#include "compare/conduct.h"
#include "compare/without_notices.h"
#include "shard/part_writer.h"
#include "shard/plan_file.h"
#include "shard/shard_rows.h"
#include "shard/shards.h"

namespace rowdiff::shard {
namespace {

std::size_t shard_number(const std::string& text, const Plan& plan) {
  std::size_t shard = 0;
  if (!parse_whole(text, shard) || shard >= plan.shards) {
    throw Error(fmt::format("the plan has no shard \"{}\"", text),
                fmt::format("its shards count from 0 to {}", plan.shards - 1));
  }
  return shard;
}

Totals totals_of(const Summary& summary) {
  const Recheck recheck = summary.recheck.value_or(Recheck());
  Totals totals{.equal = summary.equal,
                .changed = summary.changed,
                .unpaired = {summary.a.unpaired, summary.b.unpaired},
                .duplicate_keys = {summary.a.duplicate_keys, summary.b.duplicate_keys},
                .fetched = {summary.a.fetched, summary.b.fetched},
                .by_checksums = summary.method == "checksum" ? 1U : 0U,
                .ruled_out = summary.ruled_out,
                .spilled_bytes = summary.spilled_bytes,
                .rechecked = recheck.keys,
                .settled = recheck.settled};
  for (const ColumnSummary& column : summary.columns) {
    totals.forgiven.push_back(column.forgiven);
  }
  return totals;
}

}  // namespace

Summary run_shard(const Options& given, const std::string& path, Observer& observer,
                  const std::stop_token& stop) {
  const Plan plan = read_plan(given.shard.operands.at(0), stop);
  const std::size_t shard = shard_number(given.shard.operands.at(1), plan);
  Options options = options_for(plan, given);
  check_not_input(options, path);
  // A part needs every row, however early the answer is certain.
  options.quiet = false;
  if (!plan.allows_checksums()) {
    options.resources.method = Method::merge;
  }
  return conduct(options, stop, [&](const Resources& resources) {
    Outcome outcome{.started = static_cast<std::uint64_t>(std::time(nullptr))};
    std::array<OpenSide, 2> sides = open_as_planned(plan, options, observer, resources.stop);
    WithoutNotices muted(observer);
    const Pairing pairing = plan_columns(options, sides, muted).pairing;
    PartWriter part(path, {.plan = fingerprint_of(plan), .shard = shard}, pairing, resources);
    ShardRows rows(plan, shard, pairing, sides, options.resources.method == Method::checksum, resources.stop);
    Summary summary = compare_sides(options, std::move(sides), resources, observer,
                                    {.listeners = {&part}, .select = rows.selection()});
    outcome.totals = totals_of(summary);
    for (std::size_t side = 0; side < 2; ++side) {
      const SideReading& reading = outcome.readings.at(side) = rows.reading_of(static_cast<Side>(side));
      // The summary knows only the rows that were kept.
      outcome.totals.fetched.at(side) += reading.rows - reading.kept;
    }
    part.finish(outcome);
    return summary;
  });
}

}  // namespace rowdiff::shard
