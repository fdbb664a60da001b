#include "report/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/words.h"
#include "report/excerpt.h"

namespace rowdiff {
namespace {

std::string with_verb(std::uint64_t number, std::string_view noun, std::string_view verb) {
  return fmt::format("{} {}{}", counted(number, noun), verb, number == 1 ? "s" : "");
}

std::string matching_rows(std::uint64_t rows) {
  if (rows == 0) {
    return "neither side has rows";
  }
  return rows == 1 ? "the one row matches" : fmt::format("all {} rows match", grouped(rows));
}

std::string causes_in_words(const ColumnSummary& column) {
  std::vector<std::string> causes;
  for (const auto& [name, count] : column.causes) {
    if (count > 0) {
      std::string cause = name;
      std::ranges::replace(cause, '_', ' ');
      causes.push_back(fmt::format("{} ({})", cause, percent(count, column.examined)));
    }
  }
  return listed(causes);
}

}  // namespace

std::uint64_t differing_rows(const Summary& summary) {
  return summary.changed + summary.a.unpaired + summary.b.unpaired;
}

std::string_view verdict(const Summary& summary) { return summary.different() ? "Different" : "Equal"; }

std::string finding(const Summary& summary) {
  const std::uint64_t differing = differing_rows(summary);
  std::string words = differing > 0 ? with_verb(differing, "row", "differ") : matching_rows(summary.equal);
  if (const std::size_t columns = summary.a.unpaired_columns.size() + summary.b.unpaired_columns.size()) {
    words += fmt::format(", {} {} {} on one side only", differing > 0 ? "and" : "but",
                         counted(columns, "column"), columns == 1 ? "is" : "are");
  }
  return summary.different() && summary.passed ? words + ", which the options allow" : words;
}

std::string percent(std::uint64_t part, std::uint64_t whole) {
  if (part == 0 || part >= whole) {
    return part == 0 ? "0%" : "100%";
  }
  const double share = 100 * static_cast<double>(part) / static_cast<double>(whole);
  if (share < 0.1 || share > 99.9) {
    return share < 0.1 ? "<0.1%" : ">99.9%";
  }
  return fmt::format("{:.1f}%", share);
}

std::vector<const ColumnSummary*> ranked_columns(const Summary& summary) {
  std::vector<const ColumnSummary*> ranked;
  for (const ColumnSummary& column : summary.columns) {
    if (column.changed + column.forgiven > 0) {
      ranked.push_back(&column);
    }
  }
  std::ranges::sort(ranked, [](const ColumnSummary* one, const ColumnSummary* other) {
    return std::tie(other->changed, other->forgiven, one) < std::tie(one->changed, one->forgiven, other);
  });
  return ranked;
}

std::string why(const ColumnSummary& column) {
  std::string words = column.explanation.empty() ? causes_in_words(column) : column.explanation;
  if (!column.largest_gap.empty() && words.find("exactly " + column.largest_gap) == std::string::npos) {
    words += fmt::format("{}largest gap {}", words.empty() ? "" : "; ", column.largest_gap);
  }
  return words;
}

std::string key_mismatch_in_words(const Summary& summary) {
  constexpr std::size_t kWidth = 400;
  const std::string& explanation = summary.key_mismatch->explanation;
  return fmt::format("{} keys pair up{}{}", summary.equal + summary.changed == 0 ? "No" : "Few",
                     explanation.empty() ? "" : ": ", shortened(explanation, kWidth));
}

std::string repeated_keys(const Summary& summary) {
  const std::uint64_t a = summary.a.duplicate_keys;
  const std::uint64_t b = summary.b.duplicate_keys;
  if (a + b == 0) {
    return {};
  }
  const std::string first =
      fmt::format("{} in {}", with_verb(a > 0 ? a : b, summary.whole_row_key ? "row" : "key", "repeat"),
                  a > 0 ? "A" : "B");
  return a > 0 && b > 0 ? fmt::format("{} and {} in B", first, grouped(b)) : first;
}

}  // namespace rowdiff
