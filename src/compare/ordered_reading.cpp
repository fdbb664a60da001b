#include "compare/ordered_reading.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/deadline.h"
#include "base/machine.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/side_options.h"
#include "compare/stage.h"
#include "row/order_check.h"

namespace rowdiff {

ReadRequest read_request(const Source& source, const SideRows& rows, const Resources& resources) {
  ReadRequest request{.wanted = std::vector<bool>(source.schema().columns.size()),
                      .whole_row_key = rows.pairing.whole_row_key,
                      .batch_bytes = resources.batch_bytes,
                      .threads = resources.threads};
  for (const ColumnPair& column : rows.pairing.columns) {
    request.wanted[column.index(rows.side)] = true;
  }
  for (const ColumnPair& column : rows.pairing.key()) {
    request.key.push_back(column.index(rows.side));
  }
  return request;
}

OrderedReading::OrderedReading(std::span<Source* const> sources, const Pairing& pairing, Settings settings,
                               const Resources& resources, Observer& observer)
    : settings_(std::move(settings)),
      resources_(resources),
      observer_(observer),
      workspace_{.memory = MemoryBudget(resources.kept_bytes), .temp_dir = resources.temp_dir} {
  for (Source* const source : sources) {
    const auto side = static_cast<Side>(feeds_.size());
    feeds_.push_back(
        {.source = *source, .rows = {.pairing = pairing, .side = side, .layout = source->layout()}});
  }
}

void OrderedReading::run(const Consumer& consume) {
  for (Feed& feed : feeds_) {
    feed.needs_sorting = !can_skip_sorting(feed);
  }
  while (true) {
    sort_what_needs_it();
    try {
      consume_once(consume);
      break;
    } catch (const OutOfOrder& fault) {
      Feed& feed = feeds_[static_cast<std::size_t>(fault.side())];
      feed.source.verify_unchanged();
      const std::string message = fmt::format("{}: {}", feed.source.traits().name, fault.what());
      if (settings_.sorted || feed.needs_sorting) {
        throw naming_side(fault.side(), Error(message, "leave out --sorted, and rowdiff sorts it"));
      }
      observer_.detail(message);
      feed.needs_sorting = true;
    }
  }
  // A cancelled statement may end as if it had no more rows.
  throw_if_cancelled(resources_.stop);
  for (const Feed& feed : feeds_) {
    try {
      feed.source.verify_unchanged();
    } catch (const Error& error) {
      throw naming_side(feed.rows.side, error);
    }
  }
}

bool OrderedReading::order_is_proven() const {
  return std::ranges::all_of(feeds_, [](const Feed& feed) { return feed.sorted.has_value(); });
}

ReadRequest OrderedReading::request_for(const Feed& feed, bool in_key_order) const {
  ReadRequest request = read_request(feed.source, feed.rows, resources_);
  request.in_key_order = in_key_order;
  return request;
}

std::unique_ptr<RowStream> OrderedReading::keyed_rows(Feed& feed, bool in_key_order) const {
  try {
    std::unique_ptr<RowStream> rows = with_keys(feed.source.read(request_for(feed, in_key_order)), feed.rows);
    return settings_.select ? settings_.select(feed.rows.side, std::move(rows)) : std::move(rows);
  } catch (const Error& error) {
    throw naming_side(feed.rows.side, error);
  }
}

bool OrderedReading::can_skip_sorting(Feed& feed) const {
  const SourceTraits& traits = feed.source.traits();
  if (settings_.sorted) {
    return !traits.database || settings_.sort != SortMode::local;
  }
  if (settings_.sort == SortMode::local || !traits.repeatable || !settings_.can_start_again) {
    return false;
  }
  switch (feed.source.ordering(request_for(feed, true).key)) {
    case Ordering::indexed: return true;
    case Ordering::by_sorting: return settings_.sort == SortMode::database;
    case Ordering::as_stored: break;
  }
  return !traits.database && starts_in_order(feed);
}

// Most files that are out of order show it at once, before the other side has done any work in vain.
bool OrderedReading::starts_in_order(Feed& feed) const {
  constexpr std::size_t kGlance = std::size_t{1} << 14;
  ReadRequest request = request_for(feed, true);
  request.batch_bytes = std::min(request.batch_bytes, kGlance);
  try {
    Batch batch;
    with_keys(feed.source.read(request), feed.rows)->read(batch, resources_.stop);
    return examine_order(batch.rows).ascending == batch.rows.size();
  } catch (const Error& error) {
    throw naming_side(feed.rows.side, error);
  }
}

void OrderedReading::sort_what_needs_it() {
  const auto pending = [](const Feed& feed) { return feed.needs_sorting && !feed.sorted; };
  if (std::ranges::none_of(feeds_, pending)) {
    return;
  }
  std::vector<Feed*> chosen;
  for (Feed& feed : feeds_) {
    // A database is not left waiting, its transaction open, while the other side is sorted.
    const bool would_wait = feed.source.traits().database && settings_.sort == SortMode::automatic;
    feed.needs_sorting = feed.needs_sorting || would_wait;
    if (pending(feed)) {
      chosen.push_back(&feed);
    }
  }

  // One plain file keeps every thread busy. Anything else is read at the same time as the other side.
  const bool together =
      std::ranges::any_of(chosen, [](const Feed* feed) { return feed->source.traits().serial; });
  const auto lanes = static_cast<unsigned>(together ? chosen.size() : 1);
  SortLimits limits = resources_.side_sort;
  limits.run_bytes /= lanes;
  Stage stage("sorting", chosen.size(), observer_);
  const LinkedStop linked(resources_.stop);
  const std::stop_source& stop = linked.source();
  run_parallel(lanes, stop, [&](unsigned lane) {
    for (std::size_t i = lane; i < chosen.size(); i += lanes) {
      Feed& feed = *chosen[i];
      // The rest of the budget is for the keys. A few rows are not worth the whole file.
      const std::string_view lasting =
          feed.source.hold_in_memory(settings_.select ? 0 : workspace_.memory.left() / 5 * 4);
      feed.held = workspace_.memory.take(lasting.size());
      const auto rows = stage.watch(i, keyed_rows(feed, false),
                                    [&](const Error& error) { return naming_side(feed.rows.side, error); });
      feed.sorted = SortedRows::sort(*rows, lasting, workspace_, limits, stop);
      observer_.detail(fmt::format("{}: sorted here into {}, with {}", feed.source.traits().name,
                                   counted(feed.sorted->run_count(), "run"),
                                   counted(feed.sorted->early_merges(), "early merge")));
      release_free_memory();
    }
  });
  stage.finish();
}

void OrderedReading::consume_once(const Consumer& consume) {
  Stage stage(feeds_.size() == 1 ? "dumping" : "comparing", feeds_.size(), observer_);
  std::vector<std::unique_ptr<RowStream>> owners;
  std::vector<RowStream*> streams;
  for (Feed& feed : feeds_) {
    if (!feed.sorted) {
      observer_.detail(
          fmt::format("{}: taken as it comes, while its order is verified", feed.source.traits().name));
    }
    owners.push_back(stage.watch(streams.size(), feed.sorted ? feed.sorted->read() : keyed_rows(feed, true),
                                 [&](const Error& error) { return naming_side(feed.rows.side, error); }));
    streams.push_back(owners.back().get());
  }
  consume(streams, LinkedStop(resources_.stop).source());
  stage.finish();
}

Error OrderedReading::naming_side(Side side, const Error& error) const {
  return feeds_.size() == 1 ? error : on_side(side, error);
}

}  // namespace rowdiff
