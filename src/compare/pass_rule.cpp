#include "compare/pass_rule.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {

PassRule::PassRule(const Options& options) {
  kinds_.fill(options.only.empty());
  for (const std::string& word : options.only) {
    constexpr std::array kKinds = {DiffKind::only_a, DiffKind::only_b, DiffKind::changed};
    const auto* const kind =
        std::ranges::find(kKinds, ascii_lower(word), [](DiffKind one) { return name_of(one); });
    if (kind == kKinds.end()) {
      throw Error(fmt::format("--only: \"{}\" is no kind of difference", word),
                  "choose from only_a, only_b, changed");
    }
    kinds_.at(static_cast<std::size_t>(*kind)) = true;
  }

  const std::string_view allow = options.allow;
  const bool valid =
      allow.ends_with('%')
          ? parse_whole(allow.substr(0, allow.size() - 1), share_.emplace()) && *share_ >= 0 && *share_ <= 100
          : allow.empty() || parse_whole(allow, rows_);
  if (!valid) {
    throw Error(fmt::format("--allow: \"{}\" is neither a number of rows nor a share", allow),
                "write 100 or 0.5%");
  }
}

bool PassRule::passes(const Summary& summary) const {
  if (!summary.a.unpaired_columns.empty() || !summary.b.unpaired_columns.empty() || summary.trail_ended) {
    return false;
  }
  if (!share_) {
    return counted(summary) <= rows_;
  }
  const std::uint64_t larger = std::max(summary.a.rows, summary.b.rows);
  // 0.7% of 1,000 rows is 7, although the nearest double is a little less.
  const double allowed =
      *share_ * static_cast<double>(larger) * (1 + (4 * std::numeric_limits<double>::epsilon()));
  return 100 * static_cast<double>(counted(summary)) <= allowed;
}

std::uint64_t PassRule::counted(const Summary& summary) const {
  return counted(
      MergeCounts{.changed = summary.changed, .unpaired = {summary.a.unpaired, summary.b.unpaired}});
}

std::uint64_t PassRule::counted(const MergeCounts& counts) const {
  return (kinds_[0] ? counts.unpaired[0] : 0) + (kinds_[1] ? counts.unpaired[1] : 0) +
         (kinds_[2] ? counts.changed : 0);
}

}  // namespace rowdiff
