#include "compare/keys/live_tables.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/deadline.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/comparison.h"
#include "compare/keys/chosen_rows.h"
#include "compare/keys/key_file.h"
#include "compare/shape.h"
#include "compare/without_notices.h"
#include "row/duration.h"

namespace rowdiff {
namespace {

// What is left for the merge beside the sets of keys and, if `chosen`, the rows that they chose.
Resources for_merge(Resources resources, bool chosen) {
  constexpr std::size_t kSetsAndSieves = 4;
  const std::size_t all = resources.kept_bytes;
  resources.kept_bytes -= (kSetsAndSieves * (all / KeySet::kShare)) + (chosen ? all / ChosenRows::kShare : 0);
  return resources;
}

// Makes a summary of the keys that were read again into one of the whole tables: the keys that were equal at
// first count as they did then.
void add_first_look(const Summary& first, const MergeCounts& counts, Summary& summary) {
  const std::uint64_t equal = counts.equal - counts.equal_beside_differences;
  summary.equal += equal;
  for (std::size_t side = 0; side < 2; ++side) {
    SideSummary& own = side == 0 ? summary.a : summary.b;
    own.rows += equal;
    own.fetched += (side == 0 ? first.a : first.b).fetched;
    own.duplicate_keys += counts.duplicate_keys[side] - counts.differing_duplicate_keys[side];
  }
  for (std::size_t i = 0; i < summary.columns.size(); ++i) {
    summary.columns[i].forgiven = first.columns[i].forgiven;
  }
  summary.key_mismatch = summary.key_mismatch ? first.key_mismatch : std::nullopt;
  summary.listed = first.listed;
  summary.method = first.method;
  summary.ruled_out = first.ruled_out;
  summary.waited_for_network = first.waited_for_network;
  summary.spilled_bytes += first.spilled_bytes;
}

class LiveComparison {
 public:
  LiveComparison(const Options& options, const Resources& resources, Observer& observer, const PassRole& role)
      : options_(options), resources_(resources), observer_(observer), role_(role) {}

  Summary once(std::array<OpenSide, 2> sides) {
    Comparison comparison = first_comparison(std::move(sides));
    return first_look(comparison, role_);
  }

  Summary twice(std::array<OpenSide, 2> sides) {
    const std::chrono::nanoseconds wait = parse_duration("--recheck", options_.recheck);
    check_can_be_read_again(sides);

    Comparison comparison = first_comparison(std::move(sides));
    comparison.check_can_write();
    KeySet differing(comparison.pairing(), resources_);
    const Summary first =
        first_look(comparison, {.writes = false, .listeners = {&differing}, .select = role_.select});
    differing.seal();
    sides = std::move(comparison.sides());
    WithoutNotices muted(observer_);
    if (differing.size() > 0) {
      observer_.notice(fmt::format("waiting {} to read {} again", options_.recheck,
                                   counted(differing.size(), "differing key")));
      open_again_after(wait, sides, muted);
    }
    return second_look(first, differing, std::move(sides), muted);
  }

 private:
  Comparison first_comparison(std::array<OpenSide, 2> sides) const {
    return {options_, std::move(sides), for_merge(resources_, !options_.keys_from.empty()), observer_};
  }

  Summary first_look(Comparison& comparison, PassRole role) {
    std::optional<KeySet> keys;
    std::optional<ChosenRows> rows;
    if (!options_.keys_from.empty()) {
      read_key_file(options_.keys_from, keys.emplace(comparison.pairing(), resources_), observer_,
                    resources_.stop);
      if (keys->size() == 0) {
        observer_.notice(fmt::format("{} lists no keys, so no rows are compared", options_.keys_from));
      }
      role.chosen_rows = rows.emplace(*keys, comparison.sides(), resources_, observer_).sources();
    }
    role.amend = [&](Summary& summary, const MergeCounts& counts) {
      first_counts_ = counts;
      if (rows) {
        rows->add_costs(summary);
        summary.listed = {.file = options_.keys_from, .keys = keys->size(), .absent = rows->count_absent()};
        // These keys were chosen for having no partner.
        summary.key_mismatch.reset();
      }
    };
    return comparison.run(role);
  }

  Summary second_look(const Summary& first, const KeySet& differing, std::array<OpenSide, 2> sides,
                      Observer& observer) {
    Comparison comparison(options_, std::move(sides), for_merge(resources_, true), observer);
    const ChosenRows rows(differing, comparison.sides(), resources_, observer);
    KeySet still(comparison.pairing(), resources_);
    const auto amend = [&](Summary& summary, const MergeCounts& /*counts*/) {
      still.seal();
      rows.add_costs(summary);
      add_first_look(first, first_counts_, summary);
      summary.recheck = {
          .wait = options_.recheck, .keys = differing.size(), .settled = differing.size() - still.size()};
      summary.seconds = stopwatch_.seconds();
    };
    PassRole role{.listeners = role_.listeners, .chosen_rows = rows.sources(), .amend = amend};
    role.listeners.push_back(&still);
    return comparison.run(role);
  }

  static void check_can_be_read_again(const std::array<OpenSide, 2>& sides) {
    for (const OpenSide& side : sides) {
      if (side.form != SourceForm::database &&
          (side.options.source == "-" || !side.source->traits().repeatable)) {
        throw on_side(
            &side == sides.data() ? Side::a : Side::b,
            Error(fmt::format("{}: --recheck reads each side twice, and a pipe can be read only once",
                              side.source->traits().name),
                  "give a file, or save the result and use --keys-from"));
      }
    }
  }

  // Closing a table ends its transaction, so none is open during the wait.
  void open_again_after(std::chrono::nanoseconds wait, std::array<OpenSide, 2>& sides,
                        Observer& observer) const {
    const std::array shapes{shape_of(sides[0]), shape_of(sides[1])};
    for (OpenSide& side : sides) {
      side.source.reset();
    }
    observer.progress({.stage = "waiting"});
    if (!sleep_unless_stopped(wait, resources_.stop)) {
      throw Cancelled();
    }
    for (std::size_t index = 0; index < sides.size(); ++index) {
      try {
        OpenSide& side = sides.at(index);
        open_again(side, options_, observer, resources_.stop);
        if (shape_of(side) != shapes.at(index)) {
          throw Error(fmt::format("{}: its columns changed during the wait", side.source->traits().name),
                      "compare again");
        }
      } catch (const Error& error) {
        throw on_side(static_cast<Side>(index), error);
      }
    }
  }

  const Options& options_;
  const Resources& resources_;
  Observer& observer_;
  const PassRole& role_;
  Stopwatch stopwatch_;
  MergeCounts first_counts_;
};

}  // namespace

Summary compare_live_tables(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                            Observer& observer, const PassRole& role) {
  LiveComparison comparison(options, resources, observer, role);
  return options.recheck.empty() ? comparison.once(std::move(sides)) : comparison.twice(std::move(sides));
}

}  // namespace rowdiff
