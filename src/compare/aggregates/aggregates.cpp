#include "compare/aggregates/aggregates.h"

#include <fmt/core.h>

#include <cmath>

#include "base/deadline.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/aggregates/column_totals.h"
#include "compare/comparison.h"
#include "db/sql_source.h"
#include "row/hex.h"
#include "row/packed_layout.h"
#include "row/reading.h"

namespace rowdiff {
namespace {

// A column's aggregates as they are shown. Of two that count as equal, both show A's.
struct Line {
  using Text = std::optional<std::string>;

  std::string column;
  Text rows;
  Text count;
  Text distinct;
  Text sum;
  Text length;
  Text min;
  Text max;
};

class LineSource final : public Source {
 public:
  LineSource(const std::string& name, std::vector<Line> lines)
      : traits_{.name = name}, lines_(std::move(lines)) {}

  const SourceTraits& traits() const override { return traits_; }
  const Schema& schema() const override { return schema_; }
  const Layout& layout() const override { return layout_; }
  std::unique_ptr<RowStream> read(const ReadRequest& /*request*/) override {
    return std::make_unique<Stream>(lines_);
  }

 private:
  class Stream final : public RowStream {
   public:
    explicit Stream(std::span<const Line> lines) : lines_(lines) {}

    bool read(Batch& batch, const std::stop_token& /*stop*/) override {
      if (taken_.exchange(true)) {
        return false;
      }
      BatchPacker packer(batch);
      for (const Line& line : lines_) {
        packer.add(Cell::of(line.column));
        for (const Line::Text* text :
             {&line.rows, &line.count, &line.distinct, &line.sum, &line.length, &line.min, &line.max}) {
          packer.add(*text ? Cell::of(**text) : Cell());
        }
        packer.end_row();
      }
      packer.finish();
      batch.sequence = 0;
      return true;
    }

    std::optional<double> fraction_read() const override { return std::nullopt; }

   private:
    std::span<const Line> lines_;
    std::atomic<bool> taken_ = false;
  };

  SourceTraits traits_;
  Schema schema_{.columns = {{.name = "column_name", .kind = Kind::text},
                             {.name = "rows", .kind = Kind::integer},
                             {.name = "count", .kind = Kind::integer},
                             {.name = "distinct", .kind = Kind::integer},
                             {.name = "sum", .kind = Kind::decimal},
                             {.name = "length", .kind = Kind::integer},
                             {.name = "min", .kind = Kind::text},
                             {.name = "max", .kind = Kind::text}},
                 .key = {0}};
  PackedLayout layout_;
  std::vector<Line> lines_;
};

struct SideTotals {
  std::vector<ColumnTotals> columns;  // as in the pairing
  std::uint64_t fetched = 0;
};

SideTotals total_side(OpenSide& open, const SideRows& side, const Resources& resources, Stage& stage,
                      Observer& observer) {
  const std::vector<ColumnPair>& columns = side.pairing.columns;
  auto* const database = dynamic_cast<SqlSource*>(open.source.get());
  const db::Syntax syntax = database != nullptr ? database->session().dialect->syntax() : db::Syntax();
  std::vector<std::size_t> by_sql;
  std::vector<std::size_t> by_scan;
  std::vector<std::string> scanned;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const ColumnPair& column = columns[place];
    if (database != nullptr && can_total_by_sql(syntax, database->relation().columns[column.index(side.side)],
                                                column.rule, side.side)) {
      by_sql.push_back(place);
    } else {
      by_scan.push_back(place);
      scanned.push_back(column.column(side.side).name);
    }
  }
  if (!by_scan.empty() && database != nullptr && syntax.engine != db::Engine::sqlite) {
    observer.notice(fmt::format("{}: fetching {}, since its SQL cannot aggregate them as they are compared",
                                database->traits().name, listed(scanned)));
  }
  // A query is run once.
  if (!by_scan.empty() && !open.source->traits().repeatable) {
    by_scan.insert(by_scan.end(), by_sql.begin(), by_sql.end());
    by_sql.clear();
  }

  SideTotals totals{.columns = std::vector<ColumnTotals>(columns.size())};
  if (!by_sql.empty()) {
    totals.fetched += total_by_sql(open, side, by_sql, resources.stop, totals.columns);
  }
  if (!by_scan.empty()) {
    total_by_scan(*open.source, side, by_scan, resources, stage, totals.columns);
    totals.fetched += totals.columns[by_scan.front()].rows;
  }
  return totals;
}

std::array<SideTotals, 2> total_sides(Comparison& comparison, Resources resources, Observer& observer) {
  Stage stage("totalling", 2, observer);
  const LinkedStop stop(resources.stop);
  resources.stop = stop.source().get_token();
  std::array<SideTotals, 2> totals;
  run_parallel(2, stop.source(), [&](unsigned index) {
    const auto side = static_cast<Side>(index);
    OpenSide& open = comparison.sides().at(index);
    try {
      totals.at(index) =
          total_side(open, {.pairing = comparison.pairing(), .side = side, .layout = open.source->layout()},
                     resources, stage, observer);
    } catch (const Error& error) {
      throw on_side(side, error);
    }
    open.source.reset();
  });
  stage.finish();
  return totals;
}

Line::Text shown(const ColumnTotals::Extreme& extreme, Kind kind) {
  if (extreme.tag == Tag::null || (kind != Kind::binary && extreme.tag != Tag::blob)) {
    return extreme.tag == Tag::null ? Line::Text() : extreme.text;
  }
  Buffer hex;
  append_binary(extreme.text, hex);
  return std::string(hex.view());
}

Line line_of(const ColumnPair& column, Side side, const ColumnTotals& totals) {
  return {.column = column.a.name,
          .rows = std::to_string(totals.rows),
          .count = std::to_string(totals.count),
          .distinct = std::to_string(totals.distinct),
          .sum = totals.sum ? totals.sum->text() : Line::Text(),
          .length = totals.length ? std::to_string(*totals.length) : Line::Text(),
          .min = shown(totals.min, column.column(side).kind),
          .max = shown(totals.max, column.column(side).kind)};
}

void align_extreme(const CellRule& rule, const ColumnTotals::Extreme& a, const ColumnTotals::Extreme& b,
                   const Line::Text& shown_a, Line::Text& shown_b) {
  Buffer padded;
  padded.room(a.text.size() + b.text.size());
  padded.append(a.text);
  padded.append(b.text);
  if (rule.compare(Cell::of(padded.view().substr(0, a.text.size()), a.tag),
                   Cell::of(padded.view().substr(a.text.size()), b.tag)) != Verdict::different) {
    shown_b = shown_a;
  } else if (shown_b && shown_b == shown_a) {
    *shown_b += " (in B's zone or type)";
  }
}

// Settles what takes the column's rule to judge, and leaves the rest to the merge.
void align(const CellRule& rule, const ColumnTotals& a, const ColumnTotals& b, Line& line_a, Line& line_b) {
  align_extreme(rule, a.min, b.min, line_a.min, line_b.min);
  align_extreme(rule, a.max, b.max, line_a.max, line_b.max);
  const Terms& terms = rule.terms();
  const Tolerance& tolerance = terms.tolerance;
  const bool holds_text = is_textual(terms.a.kind) && is_textual(terms.b.kind);
  const bool numbers_vary = tolerance.for_numbers() && line_a.sum && line_b.sum;
  if (numbers_vary || (tolerance.time && !line_a.sum)) {
    line_a.distinct = line_b.distinct = std::nullopt;
    if (holds_text) {
      line_a.length = line_b.length = std::nullopt;
    }
  }
  if (numbers_vary && tolerance.percent) {
    line_a.sum = line_b.sum = std::nullopt;
  }
  double slack = a.sum_error + b.sum_error;
  if (const auto& each = tolerance.absolute) {
    slack += static_cast<double>(a.count) * static_cast<double>(each->digits) *
             std::pow(10.0, static_cast<double>(each->exponent)) * (1 + 1e-12);
  }
  if (slack > 0 && line_a.sum && line_b.sum &&
      std::abs(approximate_sum({{read_number(*line_a.sum, false).value(), 1},
                                {read_number(*line_b.sum, false).value(), -1}})) <= slack) {
    line_b.sum = line_a.sum;
  }
}

void check_options(const Options& options) {
  for (const auto& [name, given] :
       {std::pair("keys-from", !options.keys_from.empty()), std::pair("recheck", !options.recheck.empty()),
        std::pair("only", !options.only.empty()), std::pair("allow", !options.allow.empty())}) {
    if (given) {
      throw Error(fmt::format("--{} is about rows, and --aggregates compares none", name),
                  "leave out one of them");
    }
  }
}

}  // namespace

Summary compare_aggregates(const Options& options, std::array<OpenSide, 2> sides, const Resources& resources,
                           Observer& observer) {
  const Stopwatch stopwatch;
  check_options(options);
  Comparison rows(options, std::move(sides), resources, observer);
  rows.check_can_write();
  const Summary plan = rows.describe_plan();
  const std::array<SideTotals, 2> totals = total_sides(rows, resources, observer);
  if (totals[0].columns.front().rows + totals[1].columns.front().rows == 0) {
    observer.notice("both sides are empty");
  }

  std::array<std::vector<Line>, 2> lines;
  for (std::size_t place = 0; const ColumnPair& column : rows.pairing().columns) {
    const ColumnTotals& a = totals[0].columns[place];
    const ColumnTotals& b = totals[1].columns[place++];
    align(column.rule, a, b, lines[0].emplace_back(line_of(column, Side::a, a)),
          lines[1].emplace_back(line_of(column, Side::b, b)));
  }
  const auto amend = [&](Summary& summary, const MergeCounts& /*counts*/) {
    for (std::size_t side = 0; side < 2; ++side) {
      SideSummary& own = side == 0 ? summary.a : summary.b;
      own = side == 0 ? plan.a : plan.b;
      own.rows = summary.equal + summary.changed;
      own.fetched = totals.at(side).fetched;
    }
    // No option names an aggregate.
    for (ColumnSummary& aggregate : summary.columns) {
      aggregate.remedy.clear();
    }
    summary.rules = plan.rules;
    summary.aggregates_only = true;
    summary.seconds = stopwatch.seconds();
  };
  const Options exact{.aggregates = true, .output = options.output};
  return Comparison(exact,
                    {OpenSide{.source = std::make_unique<LineSource>(plan.a.source, std::move(lines[0]))},
                     OpenSide{.source = std::make_unique<LineSource>(plan.b.source, std::move(lines[1]))}},
                    resources, observer)
      .run({.amend = amend});
}

}  // namespace rowdiff
