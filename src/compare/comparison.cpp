#include "compare/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/deadline.h"
#include "base/words.h"
#include "compare/checksum/method.h"
#include "compare/first_lines.h"
#include "compare/ordered_reading.h"
#include "compare/repair.h"
#include "merge/listener.h"
#include "merge/merge.h"
#include "report/destination.h"
#include "report/report.h"
#include "row/rule_options.h"

namespace rowdiff {
namespace {

// Two files' cells are compared as text unless a rule reads them as values.
bool spelling_goes_unused(const RuleOptions& rules, const std::array<OpenSide, 2>& sides,
                          const Pairing& pairing) {
  const auto has_spelling = [](const OpenSide& side) {
    const SpellingOptions& spelling = side.options.spelling;
    return spelling.decimal_comma || !spelling.date_format.empty() || !spelling.time_zone.empty();
  };
  const auto is_untyped = [](const ColumnPair& column) {
    return column.a.kind == Kind::untyped && column.b.kind == Kind::untyped;
  };
  return std::ranges::any_of(sides, has_spelling) && std::ranges::all_of(pairing.columns, is_untyped) &&
         !rules.by_value && rules.type.empty() && rules.tolerance.empty() && rules.time_tolerance.empty();
}

std::vector<std::string> rules_in_force(const Options& options) {
  std::vector<std::string> rules;
  const auto add = [&](std::string_view option, const std::vector<std::string>& values) {
    if (!values.empty()) {
      rules.push_back(fmt::format("--{} {}", option, fmt::join(values, ",")));
    }
  };
  const auto add_flag = [&](std::string_view option, bool given) {
    if (given) {
      rules.push_back(fmt::format("--{}", option));
    }
  };
  add("tolerance", options.rules.tolerance);
  add("time-tolerance", options.rules.time_tolerance);
  add("trim", options.rules.trim);
  add("ignore-case", options.rules.ignore_case);
  add("type", options.rules.type);
  add_flag("empty-is-null", options.rules.empty_is_null);
  add_flag("by-value", options.rules.by_value);
  add("time-zone", options.both.spelling.time_zone);
  add("time-zone-a", options.a.spelling.time_zone);
  add("time-zone-b", options.b.spelling.time_zone);
  add("only", options.only);
  add_flag("allow " + options.allow, !options.allow.empty());
  return rules;
}

void add_counts(const MergeCounts& counts, Summary& summary) {
  summary.equal = counts.equal;
  summary.changed = counts.changed;
  for (std::size_t side = 0; side < 2; ++side) {
    SideSummary& own = side == 0 ? summary.a : summary.b;
    own.unpaired = counts.unpaired[side];
    own.duplicate_keys = counts.duplicate_keys[side];
    own.rows = counts.equal + counts.changed + own.unpaired;
  }
}

}  // namespace

ColumnPlan plan_columns(const Options& options, const std::array<OpenSide, 2>& sides, Observer& observer) {
  for (const OpenSide& side : sides) {
    if (!side.source) {
      throw_no_table(side);
    }
  }
  const Source& a = *sides[0].source;
  const Source& b = *sides[1].source;
  ColumnPlan plan = pair_columns_of(a, b, options.columns, observer);
  assign_rules(plan.pairing, options.rules, {.spelling = sides[0].options.spelling, .traits = a.traits()},
               {.spelling = sides[1].options.spelling, .traits = b.traits()});
  if (spelling_goes_unused(options.rules, sides, plan.pairing)) {
    observer.notice(
        "two files are compared as text, so --date-format, --decimal-comma and --time-zone have no "
        "effect until you add --by-value or --type");
  }
  if (plan.pairing.whole_row_key && !options.aggregates) {
    if (PassRule(options).kinds() == std::array{false, false, true}) {
      throw Error("--only changed needs a key, since without one no row is ever changed",
                  "name it with --key");
    }
    observer.notice(
        "no key is known, so whole rows are compared; name one with --key to see which cells changed");
  }
  return plan;
}

Comparison::Comparison(const Options& options, std::array<OpenSide, 2> sides, Resources resources,
                       Observer& observer)
    : options_(options),
      sides_(std::move(sides)),
      resources_(std::move(resources)),
      observer_(observer),
      pass_rule_(options),
      columns_(plan_columns(options, sides_, observer)) {}

void Comparison::check_can_write() const {
  for (const std::string& path : options_.output.files) {
    open_destination(path, resources_.temp_dir);
  }
  plan_repair(options_, sides_, columns_, observer_);
}

Summary Comparison::run(const PassRole& role) {
  const Stopwatch stopwatch;
  Summary summary = describe_plan();
  observer_.detail(fmt::format(
      "comparing {} by {}, on {}", counted(columns_.pairing.columns.size(), "column"),
      summary.whole_row_key ? "the whole row" : listed(summary.key), counted(resources_.threads, "thread")));
  const bool may_stop_early = role.writes && answer_is_all_that_counts();
  if (may_stop_early && summary.different()) {
    return summary;
  }

  const ReportSettings settings = report_settings(role);
  std::optional<Report> report(std::in_place, columns_.pairing, settings);
  std::array sources{sides_[0].source.get(), sides_[1].source.get()};
  OrderedReading::Settings order{
      .sort = options_.resources.sort, .sorted = options_.resources.sorted, .select = role.select};
  if (role.chosen_rows[0] != nullptr) {
    sources = role.chosen_rows;
    order = {};
  }
  // The rows that are read again for a recheck are nothing to give notice of.
  const bool rechecks = role.chosen_rows[0] != nullptr && options_.keys_from.empty();
  const MethodSteps method(rechecks ? Method::merge : options_.resources.method, columns_.pairing, sources,
                           observer_, resources_.stop);
  OrderedReading reading(sources, columns_.pairing, order, resources_, observer_);
  std::optional<MergeResult> result;
  reading.run([&, first = true](std::span<RowStream* const> streams, const std::stop_source& stop) mutable {
    if (!std::exchange(first, false)) {
      report.emplace(columns_.pairing, settings);
    }
    for (DifferenceListener* const listener : role.listeners) {
      listener->forget();
    }
    MergeSettings merging{.threads = resources_.threads,
                          .repeated_key_limits = resources_.repeated_key_sort,
                          .make_writer = [&] {
                            return overheard(report->slice_writer(stop.get_token()), role.listeners,
                                             stop.get_token());
                          }};
    if (may_stop_early && reading.order_is_proven()) {
      merging.enough = [&](const MergeCounts& counts) { return pass_rule_.fails_already(counts); };
    }
    result.emplace(merge({.stream = *streams[0], .rows = reading.rows_of(Side::a)},
                         {.stream = *streams[1], .rows = reading.rows_of(Side::b)}, merging,
                         reading.workspace(), stop));
  });

  method.complete(result->counts, !may_stop_early || !pass_rule_.fails_already(result->counts));
  add_counts(result->counts, summary);
  method.describe(summary);
  summary.spilled_bytes = reading.workspace().spilled_bytes;
  summary.seconds = stopwatch.seconds();
  conclude(*result, role, *report, summary);
  return summary;
}

Summary Comparison::report(const std::function<MergeResult(Report&)>& retell, const PassRole& role) {
  Summary summary = describe_plan();
  Report report(columns_.pairing, report_settings(role));
  const MergeResult result = retell(report);
  add_counts(result.counts, summary);
  conclude(result, role, report, summary);
  return summary;
}

ReportSettings Comparison::report_settings(const PassRole& role) const {
  return {.output = role.writes ? options_.output : OutputOptions(),
          .kinds = pass_rule_.kinds(),
          .at_once = options_.resources.sorted,
          .temp_dir = resources_.temp_dir,
          .threads = resources_.threads,
          .batch_bytes = resources_.batch_bytes,
          .repair = role.writes ? plan_repair(options_, sides_, columns_, observer_) : nullptr};
}

void Comparison::conclude(const MergeResult& result, const PassRole& role, Report& report,
                          Summary& summary) const {
  result.diagnosis.explain(summary);
  if (role.amend) {
    role.amend(summary, result.counts);
  }
  summary.passed = pass_rule_.passes(summary);
  // One shard of many may well be empty.
  if (summary.a.rows + summary.b.rows == 0 && !summary.listed && !role.select) {
    observer_.notice("both sides are empty");
  }
  observer_.progress({.stage = "writing"});
  report.finish(summary, resources_.publication);
}

bool Comparison::answer_is_all_that_counts() const {
  const OutputOptions& output = options_.output;
  return options_.quiet && output.format.empty() && output.files.empty() && output.summary.empty();
}

Summary Comparison::describe_plan() const {
  Summary summary{.whole_row_key = columns_.pairing.whole_row_key, .rules = rules_in_force(options_)};
  for (const ColumnPair& column : columns_.pairing.key()) {
    summary.key.push_back(column.a.name);
  }
  for (std::size_t side = 0; side < 2; ++side) {
    SideSummary& own = side == 0 ? summary.a : summary.b;
    own = {.source = sides_[side].description(),
           .unpaired_columns = columns_.unpaired[side],
           .ignored_columns = columns_.ignored[side]};
  }
  return summary;
}

}  // namespace rowdiff
