#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "report/ansi.h"
#include "report/excerpt.h"
#include "report/findings.h"
#include "report/glyph.h"
#include "report/summary_writer.h"
#include "row/miscoding.h"

namespace rowdiff {
namespace {

class Words {
 public:
  Words(const Summary& summary, bool colour) : summary_(summary), colour_(colour) {}

  std::string all() && {
    headline();
    if (summary_.different()) {
      side("A", summary_.a);
      side("B", summary_.b);
      counts();
      unpaired_columns("A", summary_.a);
      unpaired_columns("B", summary_.b);
    }
    columns();
    key_mismatch();
    if (const std::string repeated = repeated_keys(summary_); !repeated.empty()) {
      line(repeated + '.');
    }
    for (const std::string& sentence : extent(summary_)) {
      line(safe(sentence) + '.');
    }
    if (summary_.cut_by_limit) {
      line(fmt::format("--limit cut the output at {}; the counts are complete.",
                       counted(summary_.written, "difference")));
    }
    method();
    return std::move(text_);
  }

 private:
  static constexpr std::size_t kNameWidth = 32;
  static constexpr std::size_t kSentenceWidth = 400;

  static std::string safe(std::string_view text, std::size_t width = kSentenceWidth) {
    return printable(shortened(text, width));
  }

  void line(std::string_view text) { text_.append("  ").append(text).append("\n"); }

  // A remedy is to be copied, so it is never shortened.
  std::string advice(std::string_view remedy) const {
    return "try " + ansi::painted(printable(remedy), ansi::kCyan, colour_);
  }

  void headline() {
    const std::string style =
        std::string(ansi::kBold).append(summary_.different() ? ansi::kRed : ansi::kGreen);
    text_ = fmt::format("{}: {}.\n", ansi::painted(verdict(summary_), style, colour_), finding(summary_));
  }

  void side(std::string_view name, const SideSummary& side) {
    const std::string_view noun = counted_noun(summary_);
    const std::size_t width = counted(std::max(summary_.a.rows, summary_.b.rows), noun).size();
    line(fmt::format("{}  {:>{}}  {}", name, counted(side.rows, noun), width, safe(side.source)));
  }

  void counts() {
    if (differing_rows(summary_) == 0) {
      return;
    }
    const std::string changed = summary_.whole_row_key ? "" : grouped(summary_.changed) + " changed, ";
    line(fmt::format("{} equal, {}{} only in A, {} only in B", grouped(summary_.equal), changed,
                     grouped(summary_.a.unpaired), grouped(summary_.b.unpaired)));
  }

  void unpaired_columns(std::string_view name, const SideSummary& side) {
    if (!side.unpaired_columns.empty()) {
      const std::string hint = encoding_hint(summary_.a.unpaired_columns, summary_.b.unpaired_columns);
      line(fmt::format("{} only in {}: {} ({})", side.unpaired_columns.size() == 1 ? "Column" : "Columns",
                       name, safe(listed(side.unpaired_columns)),
                       hint.empty() ? "pair with --map, or leave out with --ignore" : hint));
    }
  }

  void columns() {
    constexpr std::size_t kMostColumns = 20;
    const std::vector<const ColumnSummary*> ranked = ranked_columns(summary_);
    const auto shown = std::span(ranked).first(std::min(ranked.size(), kMostColumns));
    std::size_t name_width = 0;
    std::size_t count_width = 0;
    for (const ColumnSummary* column : shown) {
      name_width = std::max(name_width, display_width(safe(column->name, kNameWidth)));
      count_width = std::max(count_width, grouped(first_count(*column)).size());
    }
    for (const ColumnSummary* column : shown) {
      const std::string name = safe(column->name, kNameWidth);
      line(fmt::format("  {}{:{}}{:>{}} {}", ansi::painted(name, ansi::kBold, colour_), "",
                       name_width - display_width(name) + 2, grouped(first_count(*column)), count_width,
                       after_first_count(*column)));
    }
    if (ranked.size() > shown.size()) {
      line(fmt::format("  and {}, which --summary lists",
                       counted(ranked.size() - shown.size(), "more column")));
    }
  }

  static std::uint64_t first_count(const ColumnSummary& column) {
    return column.changed > 0 ? column.changed : column.forgiven;
  }

  std::string after_first_count(const ColumnSummary& column) const {
    if (column.changed == 0) {
      return "forgiven";
    }
    std::string words = "changed";
    if (column.forgiven > 0) {
      words += fmt::format(", {} forgiven", grouped(column.forgiven));
    }
    if (const std::string reason = why(column); !reason.empty()) {
      words += ": " + safe(reason);
    }
    return column.remedy.empty() ? words : words + "; " + advice(column.remedy);
  }

  void method() {
    if (summary_.method == "checksum") {
      line(fmt::format("Checksums ruled out {}; A sent {} and B {}.", counted(summary_.ruled_out, "row"),
                       counted(summary_.a.fetched, "row"), grouped(summary_.b.fetched)));
    } else if (summary_.waited_for_network) {
      line("Most of the time went to waiting for the network; " + advice("--method checksum"));
    }
  }

  void key_mismatch() {
    if (!summary_.key_mismatch) {
      return;
    }
    constexpr std::size_t kKeyWidth = 100;
    const KeyMismatch& mismatch = *summary_.key_mismatch;
    line(printable(key_mismatch_in_words(summary_)) +
         (mismatch.remedy.empty() ? "" : "; " + advice(mismatch.remedy)));
    line(fmt::format("  a key of A: {}", safe(mismatch.key_a, kKeyWidth)));
    line(fmt::format("  a key of B: {}", safe(mismatch.key_b, kKeyWidth)));
  }

  const Summary& summary_;
  bool colour_;
  std::string text_;
};

}  // namespace

std::string summary_in_words(const Summary& summary, bool colour) { return Words(summary, colour).all(); }

}  // namespace rowdiff
