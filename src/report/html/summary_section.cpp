#include "report/html/summary_section.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/words.h"
#include "report/excerpt.h"
#include "report/findings.h"
#include "row/miscoding.h"
#include "summary.html.h"

namespace rowdiff {
namespace {

constexpr std::size_t kLongestName = 60;
constexpr std::size_t kSentenceWidth = 400;

std::string sentence(std::string_view text) { return shortened(text, kSentenceWidth); }

Html option(std::string_view text) { return text.empty() ? Html{} : html("<code>{}</code>", sentence(text)); }

std::string names(std::vector<std::string> all) {
  for (std::string& name : all) {
    name = shortened(name, kLongestName);
  }
  return listed(all);
}

Html side(Side which, const SideSummary& side, std::string_view noun) {
  return html("<div><dt>{}</dt><dd><b>{}</b><small>{}</small></dd></div>", side_badge(which),
              sentence(side.source), counted(side.rows, noun));
}

struct Count {
  std::string_view name;
  Html badge;
  std::uint64_t rows;
};

std::array<Count, 4> counts_of(const Summary& summary) {
  const auto count = [](DiffKind kind, std::uint64_t rows) {
    return Count{.name = name_of(kind), .badge = kind_badge(kind), .rows = rows};
  };
  return {Count{.name = "equal", .badge = html(R"(<b class="kind">Equal</b>)"), .rows = summary.equal},
          count(DiffKind::changed, summary.changed), count(DiffKind::only_a, summary.a.unpaired),
          count(DiffKind::only_b, summary.b.unpaired)};
}

// Of 1000 units. However few the rows of a kind, they get enough to be seen.
Html bar(const std::array<Count, 4>& counts, std::uint64_t total) {
  constexpr double kLeast = 5;
  constexpr double kGap = 2;
  const auto parts = static_cast<double>(std::ranges::count_if(counts, &Count::rows));
  const double shared = 1000 + kGap - (parts * (kLeast + kGap));
  Html rectangles;
  double x = 0;
  for (const Count& count : counts) {
    if (count.rows > 0) {
      const double width = kLeast + (shared * static_cast<double>(count.rows) / static_cast<double>(total));
      rectangles += html(R"(<rect class="{}" x="{}" width="{}" height="1"/>)", count.name, x, width);
      x += width + kGap;
    }
  }
  return rectangles;
}

Html figures(const std::array<Count, 4>& counts, std::uint64_t total) {
  Html list;
  for (const Count& count : counts) {
    list += html(R"(<div class="{}"><dt>{}</dt><dd><b>{}</b> <small>{}</small></dd></div>)", count.name,
                 count.badge, grouped(count.rows), percent(count.rows, total));
  }
  return list;
}

Html warnings(const Summary& summary) {
  Html all;
  const auto warn = [&](std::string_view lead, const Html& rest) {
    all += html(R"(<p class="card warning"><b>{}</b> {}</p>)", lead, rest);
  };
  Html sentences;
  for (const std::string& one : extent(summary)) {
    sentences += html("{}{}.", sentences.size() > 0 ? html("<br>") : Html{}, sentence(one));
  }
  if (sentences.size() > 0) {
    all += html(R"(<p class="card warning">{}</p>)", sentences);
  }
  if (const auto& mismatch = summary.key_mismatch) {
    warn(key_mismatch_in_words(summary) + '.',
         html("A has a key {} and B has {}. {}", option(mismatch->key_a), option(mismatch->key_b),
              mismatch->remedy.empty() ? Html{} : html("Try {}", option(mismatch->remedy))));
  }
  const std::string hint = encoding_hint(summary.a.unpaired_columns, summary.b.unpaired_columns);
  for (const auto& [name, side] : {std::pair{"A", &summary.a}, std::pair{"B", &summary.b}}) {
    if (!side->unpaired_columns.empty()) {
      warn(fmt::format("{} only in {}:", counted(side->unpaired_columns.size(), "column"), name),
           hint.empty() ? html("{}. Pair with <code>--map</code> or leave out with <code>--ignore</code>",
                               names(side->unpaired_columns))
                        : html("{} ({})", names(side->unpaired_columns), hint));
    }
  }
  if (const std::string repeated = repeated_keys(summary); !repeated.empty()) {
    warn(repeated + '.', escaped("Identical rows cancel one for one; the rest are listed as differences."));
  }
  return all;
}

Html column_line(const Summary& summary, const ColumnSummary& column, bool with_share) {
  const std::uint64_t pairs = summary.equal + summary.changed;
  Html amount = escaped(grouped(column.changed));
  if (with_share && column.changed > 0) {
    amount += html(" <small>{}</small>", percent(column.changed, pairs));
  }
  if (column.forgiven > 0) {
    amount += html(" <small>({} forgiven)</small>", grouped(column.forgiven));
  }
  if (with_share && column.changed > 0) {
    const double width = 100 * static_cast<double>(column.changed) / static_cast<double>(summary.changed);
    amount +=
        html(R"(<svg aria-hidden="true"><rect width="{}%" height="100%"/></svg>)", std::max(width, 1.0));
  }
  return html(R"(<tr><th data-c="{}">{}<td>{}<td>{}<td>{})", &column - summary.columns.data(),
              shortened(column.name, kLongestName), amount, sentence(why(column)), option(column.remedy));
}

Html columns_section(const Summary& summary) {
  constexpr std::size_t kUnfolded = 8;
  constexpr std::size_t kMostFoldedBytes = 550'000;
  const std::vector<const ColumnSummary*> ranked = ranked_columns(summary);
  if (ranked.empty()) {
    return {};
  }
  Html first;
  Html folded;
  std::size_t done = 0;
  for (; done < ranked.size() && folded.size() < kMostFoldedBytes; ++done) {
    (done < kUnfolded ? first : folded) += column_line(summary, *ranked[done], done < kUnfolded);
  }
  if (done < ranked.size()) {
    folded += html(R"(<tr><td colspan="4">and {} more, which <code>--summary</code> lists)",
                   grouped(ranked.size() - done));
  }
  if (ranked.size() > kUnfolded) {
    folded = html("<details><summary>{}</summary><table>{}</table></details>",
                  counted(ranked.size() - kUnfolded, "more column"), folded);
  }
  return html(R"(<section><h2>{}</h2><div class="card columns"><table><thead><tr><th>Column<th>Changed rows)"
              R"(<th>Cause<th>Option that would forgive it<tbody>{}</table>{}</div></section>)",
              summary.changed > 0 ? "Columns that differ" : "Columns that are equal only by a rule", first,
              folded);
}

Html compared(const Summary& summary) {
  if (summary.whole_row_key) {
    return escaped(counted(summary.key.size(), "column"));
  }
  const auto same = std::ranges::count(summary.columns, 0U, &ColumnSummary::changed);
  return summary.columns.empty() ? escaped("The key alone")
                                 : html("{} beside the key, {} with no change",
                                        counted(summary.columns.size(), "column"), grouped(same));
}

Html not_compared(const Summary& summary) {
  Html lines;
  const auto add = [&](const std::vector<std::string>& columns, std::string_view reason) {
    if (!columns.empty()) {
      lines += html("<p>{} <small>{}</small></p>", names(columns), reason);
    }
  };
  if (summary.a.ignored_columns == summary.b.ignored_columns) {
    add(summary.a.ignored_columns, "left out");
  } else {
    add(summary.a.ignored_columns, "left out of A");
    add(summary.b.ignored_columns, "left out of B");
  }
  add(summary.a.unpaired_columns, "only in A");
  add(summary.b.unpaired_columns, "only in B");
  return lines.size() > 0 ? lines : escaped("No column was left out");
}

Html rules(const Summary& summary) {
  constexpr std::size_t kMostBytes = 20'000;
  Html list;
  std::size_t done = 0;
  for (; done < summary.rules.size() && list.size() < kMostBytes; ++done) {
    list += html("{} ", option(summary.rules[done]));
  }
  if (done < summary.rules.size()) {
    list += html("and {} more", grouped(summary.rules.size() - done));
  }
  return done > 0 ? list : escaped("None: nothing was rounded or trimmed");
}

}  // namespace

Html summary_section(const Summary& summary) {
  const auto counts = counts_of(summary);
  const std::uint64_t total = summary.equal + differing_rows(summary);
  const std::string run = fmt::format("{:%F %R} UTC · {} method · {:.2f} s", fmt::gmtime(std::time(nullptr)),
                                      summary.method, summary.seconds);
  return filled(
      assets::kSummaryHtml,
      {{"run", escaped(run)},
       {"result", escaped(summary.different() ? "different" : "equal")},
       {"verdict", escaped(verdict(summary))},
       {"finding", escaped(finding(summary))},
       {"sides", html("{}{}", side(Side::a, summary.a, counted_noun(summary)),
                      side(Side::b, summary.b, counted_noun(summary)))},
       {"bar", bar(counts, total)},
       {"counts", figures(counts, total)},
       {"warnings", warnings(summary)},
       {"columns", columns_section(summary)},
       {"key", escaped(summary.whole_row_key ? "The whole row; there is no key" : names(summary.key))},
       {"compared", compared(summary)},
       {"not_compared", not_compared(summary)},
       {"rules", rules(summary)}});
}

Html kind_badge(DiffKind kind) {
  constexpr std::array kTitles = {"Only in A", "Only in B", "Changed"};
  return html(R"(<b class="kind">{}</b>)", kTitles.at(static_cast<std::size_t>(kind)));
}

Html side_badge(Side side) {
  return side == Side::a ? html(R"(<b class="side only_a">A</b>)") : html(R"(<b class="side only_b">B</b>)");
}

}  // namespace rowdiff
