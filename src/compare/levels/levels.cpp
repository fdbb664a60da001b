#include "compare/levels/levels.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/deadline.h"
#include "base/words.h"
#include "compare/comparison.h"
#include "compare/levels/level_options.h"
#include "compare/levels/match_query.h"
#include "compare/without_notices.h"
#include "db/sql_source.h"
#include "report/findings.h"
#include "row/chained_stream.h"

namespace rowdiff {
namespace {

// The statements that one side runs for a level.
struct LevelStatements {
  std::size_t count = 0;
  std::function<std::string()> next;
};

// One side of a level.
struct LevelSide {
  MatchQuery query;
  std::unique_ptr<Source> described;  // never read

  SqlSource& sql() const { return dynamic_cast<SqlSource&>(*described); }
};

// The rows of several statements that have the same columns.
class StatementSource final : public Source {
 public:
  StatementSource(Database& database, const Source& described, LevelStatements statements)
      : database_(database), described_(described), statements_(std::move(statements)) {}

  const SourceTraits& traits() const override { return described_.traits(); }
  const Schema& schema() const override { return described_.schema(); }
  const Layout& layout() const override { return described_.layout(); }

  std::unique_ptr<RowStream> read(const ReadRequest& request) override {
    return chain_streams(statements_.count, [this, request](std::size_t /*number*/) {
      // Another thread may come for a statement after one has failed.
      if (failure_) {
        std::rethrow_exception(failure_);
      }
      try {
        current_ = database_.open_query(statements_.next(), "");
        return current_->read(request);
      } catch (const Error&) {
        failure_ = std::current_exception();
        throw;
      }
    });
  }

 private:
  Database& database_;
  const Source& described_;
  LevelStatements statements_;
  std::unique_ptr<Source> current_;
  std::exception_ptr failure_;
};

// Some key came from more than one row of a side, and so perhaps from more than one batch.
class MaybeSplit : public std::exception {};

template <class Work>
auto at_level(std::size_t level, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(fmt::format("level {}: {}", level + 1, error.what()), error.hint());
  }
}

class LevelComparison {
 public:
  // Describes every level, so that a mistake shows on a day when the tables are equal too.
  LevelComparison(const Options& options, std::span<const Level> levels, std::array<OpenSide, 2> databases,
                  const Resources& resources, Observer& observer)
      : databases_(std::move(databases)),
        snapshots_{databases_[0].database->hold_snapshot(), databases_[1].database->hold_snapshot()},
        resources_(resources),
        observer_(observer),
        muted_(observer) {
    std::vector<std::vector<std::string>> names;
    for (const Level& level : levels) {
      at_level(sides_.size(), [&] {
        sides_.push_back({describe(Side::a, level.query_a), describe(Side::b, level.query_b)});
      });
      names.push_back(sides_.back()[0].described->schema().names());
      std::ranges::copy(sides_.back()[1].described->schema().names(), std::back_inserter(names.back()));
    }
    Options shared = options;
    shared.both.spelling.time_zone.clear();
    shared.a.spelling = databases_[0].options.spelling;
    shared.b.spelling = databases_[1].options.spelling;
    for (const Level& level : levels) {
      options_.push_back(options_for_level(shared, names, options_.size()));
      options_.back().columns.key = level.key;
    }
    std::size_t key_above = 0;
    for (std::size_t level = 0; level < levels.size(); ++level) {
      key_above = at_level(level, [&] { return check_level(level, key_above); });
    }
  }

  Summary run() {
    std::unique_ptr<KeySet> above;
    for (std::size_t level = 0;; ++level) {
      std::unique_ptr<KeySet> differing;
      Summary summary = at_level(level, [&] { return compare_level(level, above.get(), differing); });
      if (is_last(level)) {
        return summary;
      }
      differing->seal();
      if (differing->size() == 0) {
        return write_no_rows(summary);
      }
      above = std::move(differing);
    }
  }

 private:
  bool is_last(std::size_t level) const { return level + 1 == sides_.size(); }

  LevelSide describe(Side side, const std::string& sql) const {
    const auto index = static_cast<std::size_t>(side);
    try {
      Database& database = *databases_.at(index).database;
      MatchQuery query(sql, database.lexicon());
      if (sides_.empty() != query.uses().empty()) {
        throw Error(sides_.empty() ? "the first level has {{match}}, but no level above it"
                                   : "the query has no {{match}}",
                    "below the first level, write where {{match EXPR, ...}} with an expression for each key "
                    "column of the level above");
      }
      std::unique_ptr<Source> described = database.open_query(query.with_no_row(), "");
      return {.query = std::move(query), .described = std::move(described)};
    } catch (const Error& error) {
      throw on_side(side, error);
    }
  }

  // Returns the size of its key.
  std::size_t check_level(std::size_t level, std::size_t key_above) {
    for (const LevelSide& side : sides_[level]) {
      for (const KeyBatches::Use& use : side.query.uses()) {
        if (use.size() != key_above) {
          throw Error(fmt::format("{{{{match}}}} has {}, but the key of the level above has {}",
                                  counted(use.size(), "expression"), counted(key_above, "column")));
        }
      }
    }
    const Comparison comparison = comparison_of(level, {});
    comparison.check_can_write();
    const Summary plan = comparison.describe_plan();
    if (plan.different()) {
      throw Error(fmt::format("A's query has {} and B's has {}",
                              counted(sides_[level][0].described->schema().columns.size(), "column"),
                              sides_[level][1].described->schema().columns.size()),
                  "columns pair by position, so select the same in both");
    }
    if (plan.whole_row_key && !is_last(level)) {
      throw Error("it has no key to hand down", "name the columns that it groups by");
    }
    return plan.key.size();
  }

  Comparison comparison_of(std::size_t level, std::array<LevelStatements, 2> statements) {
    const Options& options = options_[level];
    std::array<OpenSide, 2> open;
    for (std::size_t side = 0; side < 2; ++side) {
      const OpenSide& own = databases_.at(side);
      open.at(side) = {.options = own.options,
                       .form = own.form,
                       .database = own.database,
                       .source = std::make_unique<StatementSource>(
                           *own.database, *sides_[level].at(side).described, std::move(statements.at(side)))};
      open.at(side).options.spelling = (side == 0 ? options.a : options.b).spelling;
    }
    Resources resources = resources_;
    resources.kept_bytes -= 2 * (resources.kept_bytes / KeySet::kShare);
    return {options, std::move(open), resources, muted_};
  }

  // Where the keys cannot be matched in batches, the level is read whole. That costs time, but is never
  // wrong.
  Summary compare_level(std::size_t level, const KeySet* above, std::unique_ptr<KeySet>& differing) {
    reached_.emplace_back();
    if (above != nullptr) {
      std::array batches{batches_of(level, *above, Side::a), batches_of(level, *above, Side::b)};
      const auto in_batches = [&](std::size_t side) {
        return LevelStatements{
            .count = batches.at(side).count(), .next = [&, side] {
              return sides_[level].at(side).query.with(batches.at(side).next().value().conditions);
            }};
      };
      const auto tests_all = [&](const KeyBatches& one) {
        return one.tested().size() == above->pairing().key_size;
      };
      std::string_view reason = "SQL cannot name exactly the keys that differ above it";
      try {
        if (std::ranges::all_of(batches, tests_all)) {
          return pass(level, {in_batches(0), in_batches(1)}, differing);
        }
      } catch (const MaybeSplit&) {
        reason = "a key repeats, so a group may have fallen across two batches";
      }
      observer_.notice(fmt::format("level {} is read whole: {}", level + 1, reason));
    }
    const auto whole = [&](const LevelSide& side) {
      return LevelStatements{.count = 1, .next = [&side] { return side.query.with_every_row(); }};
    };
    return pass(level, {whole(sides_[level][0]), whole(sides_[level][1])}, differing);
  }

  KeyBatches batches_of(std::size_t level, const KeySet& above, Side side) const {
    const auto index = static_cast<std::size_t>(side);
    SqlSource& groups = sides_[level - 1].at(index).sql();
    return {above,
            side,
            groups.session().dialect->syntax(),
            groups.relation().columns,
            sides_[level].at(index).query.uses(),
            Spellings::seen};
  }

  Summary pass(std::size_t level, const std::array<LevelStatements, 2>& statements,
               std::unique_ptr<KeySet>& differing) {
    Comparison comparison = comparison_of(level, statements);
    differing = is_last(level) ? nullptr : std::make_unique<KeySet>(comparison.pairing(), resources_);
    const auto amend = [&](Summary& summary, const MergeCounts& counts) {
      LevelSummary& own = reached_.back();
      own = {.key = summary.key,
             .fetched_a = own.fetched_a + summary.a.fetched,
             .fetched_b = own.fetched_b + summary.b.fetched,
             .differing = differing_rows(summary)};
      spilled_bytes_ += summary.spilled_bytes;
      for (std::size_t side = 0; side < 2; ++side) {
        if (statements.at(side).count > 1 && counts.duplicate_keys.at(side) > 0) {
          throw MaybeSplit();
        }
      }
      if (level == 0 && counts.rows() == 0) {
        observer_.notice("both sides are empty");
      }
      add_levels(summary);
    };
    PassRole role{.writes = is_last(level), .amend = amend};
    if (differing) {
      role.listeners.push_back(differing.get());
    }
    return comparison.run(role);
  }

  // The outputs have the last level's columns, however far the levels got.
  Summary write_no_rows(const Summary& reached) {
    return comparison_of(sides_.size() - 1, {})
        .run({.amend = [&](Summary& summary, const MergeCounts& /*counts*/) {
          summary.aggregates_only = reached_.size() == 1;
          summary.equal = summary.a.rows = summary.b.rows = reached.equal;
          summary.rules = reached.rules;
          add_levels(summary);
        }});
  }

  void add_levels(Summary& summary) const {
    summary.levels = reached_;
    summary.trail_ended = reached_.size() > 1 && reached_.back().differing == 0;
    summary.a.fetched = summary.b.fetched = 0;
    for (const LevelSummary& level : reached_) {
      summary.a.fetched += level.fetched_a;
      summary.b.fetched += level.fetched_b;
    }
    summary.spilled_bytes = spilled_bytes_;
    summary.seconds = stopwatch_.seconds();
  }

  Stopwatch stopwatch_;
  std::array<OpenSide, 2> databases_;
  std::array<std::shared_ptr<void>, 2> snapshots_;  // all levels see the same rows
  const Resources& resources_;
  Observer& observer_;
  WithoutNotices muted_;
  std::vector<std::array<LevelSide, 2>> sides_;  // by level
  std::vector<Options> options_;
  std::vector<LevelSummary> reached_;
  std::uint64_t spilled_bytes_ = 0;
};

}  // namespace

void check_options_for_levels(const Options& options) {
  const bool filtered = !options.both.where.empty() || !options.a.where.empty() || !options.b.where.empty();
  for (const auto& [name, given] :
       {std::pair("where", filtered), std::pair("keys-from", !options.keys_from.empty()),
        std::pair("recheck", !options.recheck.empty()), std::pair("aggregates", options.aggregates)}) {
    if (given) {
      throw Error(fmt::format("--{} does not go with levels, whose queries say what is read", name));
    }
  }
}

Summary compare_levels(const Options& options, std::span<const Level> levels,
                       std::array<OpenSide, 2> databases, const Resources& resources, Observer& observer) {
  if (levels.empty()) {
    throw Error("there is no level to compare");
  }
  check_options_for_levels(options);
  return LevelComparison(options, levels, std::move(databases), resources, observer).run();
}

}  // namespace rowdiff
