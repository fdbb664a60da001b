#include "compare/keys/chosen_rows.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/deadline.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/keys/key_batches.h"
#include "compare/keys/key_filters.h"
#include "compare/ordered_reading.h"
#include "compare/stage.h"
#include "db/sql_source.h"
#include "row/chained_stream.h"
#include "row/filtered_stream.h"

namespace rowdiff {
namespace {

// One statement costs at most a scan. Several pay only through an index, and for a small part of the table.
bool look_ups_pay(const SqlSource& source, const SideRows& side, const KeyBatches& batches,
                  std::uint64_t keys) {
  constexpr std::uint64_t kRowsScannedPerLookUp = 8;
  if (batches.tested().empty() || batches.count() <= 1) {
    return !batches.tested().empty();
  }
  const db::Relation& relation = source.relation();
  const bool indexed = std::ranges::any_of(relation.keys, [&](const db::UniqueKey& index) {
    return std::ranges::any_of(batches.tested(), [&](std::size_t place) {
      return side.pairing.columns[place].index(side.side) == index.columns.front();
    });
  });
  const std::uint64_t rows = relation.estimated_rows.value_or(0);
  return indexed && (rows == 0 || keys <= rows / kRowsScannedPerLookUp);
}

}  // namespace

// It sorts a few more rows than were asked for, and drops those as it is read.
class ChosenRows::OneSide final : public Source {
 public:
  struct Setting {
    const KeySet& keys;
    const Resources& resources;
    Workspace& workspace;
    Stage& stage;
    Observer& observer;
    std::stop_token stop;
  };

  OneSide(Source& source, Side side, const Setting& setting)
      : source_(source),
        side_{.pairing = setting.keys.pairing(), .side = side, .layout = source.layout()},
        keys_(setting.keys),
        traits_{.name = source.traits().name, .repeatable = true} {
    auto* const database = dynamic_cast<SqlSource*>(&source);
    if (keys_.size() == 0) {
      sorted_.emplace(std::vector<Run>(), setting.workspace, setting.resources.side_sort, std::stop_source());
    } else if (database == nullptr || !look_up(*database, setting)) {
      scan(setting);
    }
  }

  const SourceTraits& traits() const override { return traits_; }
  const Schema& schema() const override { return source_.schema(); }
  const Layout& layout() const override { return source_.layout(); }
  Ordering ordering(const std::vector<std::size_t>& /*key*/) const override { return Ordering::indexed; }
  std::unique_ptr<RowStream> read(const ReadRequest& /*request*/) override {
    return only_listed(candidates(), keys_);
  }
  void verify_unchanged() const override { source_.verify_unchanged(); }

  std::unique_ptr<RowStream> candidates() const { return sorted_->read(); }
  std::uint64_t fetched() const { return fetched_; }

 private:
  bool look_up(SqlSource& database, const Setting& setting) {
    const db::Relation& relation = database.relation();
    // Not every query can stand inside another.
    if (!relation.verbatim.empty()) {
      return false;
    }
    KeyBatches::Use references;
    for (const ColumnPair& column : side_.pairing.key()) {
      references.push_back(relation.columns[column.index(side_.side)].reference);
    }
    KeyBatches batches(keys_, side_.side, database.session().dialect->syntax(), relation.columns,
                       {references}, Spellings::all);
    if (!look_ups_pay(database, side_, batches, keys_.size())) {
      return false;
    }
    setting.observer.detail(fmt::format("{}: looking up {} in {}", traits_.name, counted(keys_.size(), "key"),
                                        counted(batches.count(), "statement")));
    const auto read_batch = [&](std::size_t /*number*/) {
      KeyBatch batch = batches.next().value();
      database.narrow(std::exchange(batch.conditions, {}));
      // A collation may match a row of another batch as well, which must not come twice.
      return rows_where(
          setting, [batch](const Row& row) { return row.key() >= batch.first && row.key() <= batch.last; });
    };
    try {
      sort(chain_streams(batches.count(), read_batch), 1, setting);
    } catch (const Error& error) {
      // An engine may have no = for a type, or refuse a value that its column cannot hold.
      if (!database.traits().repeatable) {
        throw;
      }
      setting.observer.detail(error.what());
    }
    database.narrow({""});
    return sorted_.has_value();
  }

  void scan(const Setting& setting) {
    setting.observer.detail(fmt::format("{}: scanning for {}", traits_.name, counted(keys_.size(), "key")));
    const KeySieve sieve(keys_, setting.resources.kept_bytes / KeySet::kShare / 2);
    sort(rows_where(setting, [&](const Row& row) { return sieve.passes(row.key()); }),
         setting.resources.threads, setting);
  }

  template <class Keep>
  std::unique_ptr<RowStream> rows_where(const Setting& setting, const Keep& keep) {
    auto rows = with_keys(source_.read(read_request(source_, side_, setting.resources)), side_);
    return filtered(setting.stage.watch(static_cast<std::size_t>(side_.side), std::move(rows),
                                        [](const Error& error) { return error; }),
                    [this, keep](Batch& batch) {
                      fetched_ += batch.rows.size();
                      std::erase_if(batch.rows, std::not_fn(keep));
                    });
  }

  void sort(const std::unique_ptr<RowStream>& rows, unsigned threads, const Setting& setting) {
    SortLimits limits = setting.resources.side_sort;
    limits.threads = threads;
    limits.run_bytes /= 2;
    sorted_ = SortedRows::sort(*rows, {}, setting.workspace, limits, LinkedStop(setting.stop).source());
  }

  Source& source_;
  SideRows side_;
  const KeySet& keys_;
  SourceTraits traits_;
  std::atomic<std::uint64_t> fetched_ = 0;
  std::optional<SortedRows> sorted_;
};

ChosenRows::ChosenRows(const KeySet& keys, std::array<OpenSide, 2>& sides, const Resources& resources,
                       Observer& observer)
    : keys_(keys),
      stop_(resources.stop),
      workspace_{.memory = MemoryBudget(resources.kept_bytes / kShare), .temp_dir = resources.temp_dir} {
  Stage stage("finding", sides.size(), observer);
  const LinkedStop stop(resources.stop);
  const OneSide::Setting setting{.keys = keys,
                                 .resources = resources,
                                 .workspace = workspace_,
                                 .stage = stage,
                                 .observer = observer,
                                 .stop = stop.source().get_token()};
  run_parallel(2, stop.source(), [&](unsigned index) {
    const auto side = static_cast<Side>(index);
    try {
      sides_.at(index) = std::make_unique<OneSide>(*sides.at(index).source, side, setting);
    } catch (const Error& error) {
      throw on_side(side, error);
    }
  });
  stage.finish();
}

ChosenRows::~ChosenRows() = default;

std::array<Source*, 2> ChosenRows::sources() const { return {sides_[0].get(), sides_[1].get()}; }

std::uint64_t ChosenRows::count_absent() const {
  RowCursor a(sides_[0]->candidates(), stop_);
  RowCursor b(sides_[1]->candidates(), stop_);
  std::uint64_t absent = 0;
  for (KeySet::Cursor cursor(keys_); const KeySet::Key* const key = cursor.next();) {
    absent += a.seek(key->form) || b.seek(key->form) ? 0 : 1;
  }
  return absent;
}

void ChosenRows::add_costs(Summary& summary) const {
  summary.a.fetched = sides_[0]->fetched();
  summary.b.fetched = sides_[1]->fetched();
  summary.spilled_bytes += workspace_.spilled_bytes + keys_.spilled_bytes();
}

}  // namespace rowdiff
