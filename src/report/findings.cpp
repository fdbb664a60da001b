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

std::string matching_rows(const Summary& summary) {
  const std::string_view noun = summary.listed ? "listed row" : counted_noun(summary);
  if (summary.equal == 0) {
    return summary.listed ? "neither side has a row with a listed key" : "neither side has rows";
  }
  return summary.equal == 1 ? fmt::format("the one {} matches", noun)
                            : fmt::format("all {} match", counted(summary.equal, noun));
}

std::string ended_trail(const Summary& summary) {
  const std::size_t last = summary.levels.size();
  return fmt::format("{} at level {}, but the trail ends at level {}, where nothing does",
                     with_verb(summary.levels.at(last - 2).differing, "group", "differ"), last - 1, last);
}

std::string level_in_words(const LevelSummary& level, std::size_t number) {
  return fmt::format("Level {}, by {}: fetched {} from A and {} from B, with {}", number, listed(level.key),
                     counted(level.fetched_a, "row"), grouped(level.fetched_b),
                     counted(level.differing, "difference"));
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

std::string_view counted_noun(const Summary& summary) {
  if (!summary.aggregates_only) {
    return "row";
  }
  return summary.levels.empty() ? "column" : "group";
}

std::string_view verdict(const Summary& summary) {
  if (summary.different()) {
    return "Different";
  }
  if (summary.listed) {
    return summary.equal == 0 ? "Nothing compared" : "Listed keys equal";
  }
  return summary.aggregates_only ? "Aggregates equal" : "Equal";
}

std::string finding(const Summary& summary) {
  if (summary.trail_ended) {
    return ended_trail(summary);
  }
  const std::uint64_t differing = differing_rows(summary);
  std::string words =
      differing > 0 ? with_verb(differing, counted_noun(summary), "differ") : matching_rows(summary);
  if (const std::size_t columns = summary.a.unpaired_columns.size() + summary.b.unpaired_columns.size()) {
    words += fmt::format(", {} {} {} on one side only", differing > 0 ? "and" : "but",
                         counted(columns, "column"), columns == 1 ? "is" : "are");
  }
  return summary.different() && summary.passed ? words + ", which the options allow" : words;
}

std::vector<std::string> extent(const Summary& summary) {
  std::vector<std::string> sentences;
  if (const auto& list = summary.listed) {
    sentences.push_back(fmt::format("Only the keys in {} were compared: {} listed, {} on neither side",
                                    list->file, grouped(list->keys), grouped(list->absent)));
  }
  if (const auto& again = summary.recheck; again && again->keys > 0) {
    sentences.push_back(
        fmt::format("Only the keys that differed were read again, after {}: {} of {} had settled",
                    again->wait, grouped(again->settled), grouped(again->keys)));
  }
  for (std::size_t i = 0; i < summary.levels.size(); ++i) {
    sentences.push_back(level_in_words(summary.levels[i], i + 1));
  }
  if (summary.aggregates_only) {
    sentences.emplace_back("Only aggregates were compared, and they can miss a change");
  } else if (summary.levels.size() > 1) {
    sentences.push_back(fmt::format("The counts are of level {}, which looks into the groups that differ",
                                    summary.levels.size()));
  }
  return sentences;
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
    const bool sampled = column.examined > 0 && column.examined < column.changed;
    words += fmt::format("{}largest gap {}{}", words.empty() ? "" : "; ", sampled ? "at least " : "",
                         column.largest_gap);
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
