#include "report/html/strip.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

#include "base/words.h"
#include "report/findings.h"
#include "report/html/summary_section.h"
#include "strip.html.h"

namespace rowdiff {
namespace {

using Stretches = std::span<const Strip::Stretch>;

std::uint64_t sum(Stretches stretches) {
  return std::accumulate(stretches.begin(), stretches.end(), std::uint64_t{0},
                         [](std::uint64_t total, const Strip::Stretch& one) { return total + one.count; });
}

// Names the cluster, if a tenth of the range holds four fifths of the differences.
std::string pattern(Stretches lane) {
  constexpr std::uint64_t kLeastToJudge = 20;
  const std::uint64_t total = sum(lane);
  for (std::size_t length = 1; length <= lane.size() / 10 && total >= kLeastToJudge; ++length) {
    for (std::size_t start = 0; start + length <= lane.size(); ++start) {
      if (5 * sum(lane.subspan(start, length)) < 4 * total) {
        continue;
      }
      // The cluster starts with its first neighbour that is well above the rest.
      const std::uint64_t usual = (total - sum(lane.subspan(start, length))) / lane.size();
      while (start > 0 && lane[start - 1].count > 2 * usual) {
        --start;
      }
      return "mostly together, from " + lane[start].first_key;
    }
  }
  return "first at " + std::ranges::find_if(lane, &Strip::Stretch::count)->first_key;
}

// Heights go by the square root, so that a few edits still show beside a lost batch.
Html bars(Stretches lane, std::uint64_t tallest, const std::function<bool(std::uint64_t)>& listed) {
  Html all;
  for (std::size_t i = 0; i < lane.size(); ++i) {
    const Strip::Stretch& stretch = lane[i];
    if (stretch.count == 0) {
      continue;
    }
    const double height =
        8 + (92 * std::sqrt(static_cast<double>(stretch.count) / static_cast<double>(tallest)));
    const Html bar = html(R"(<rect x="{}.1" y="{}" width=".8" height="100"><title>{} from {}</title></rect>)",
                          i, 100 - height, counted(stretch.count, "row"), stretch.first_key);
    const bool linked = stretch.first_row && listed(stretch.first_row->number);
    all += linked ? html(R"(<a href="#r{}" tabindex="-1">{}</a>)", stretch.first_row->number, bar) : bar;
  }
  return all;
}

}  // namespace

Strip::Stretch& Strip::at(DiffKind kind, std::uint64_t position) {
  cover(position);
  return lanes_.at(static_cast<std::size_t>(kind)).at(position >> scale());
}

void Strip::close(std::uint64_t rows) { cover(std::max<std::uint64_t>(rows, 1) - 1); }

void Strip::cover(std::uint64_t position) {
  last_position_ = std::max(last_position_, position);
  for (; position >> scale() >= kStretches; ++scale_) {
    for (Lane& lane : lanes_) {
      for (std::size_t i = 0; i < kStretches / 2; ++i) {
        const std::uint64_t count = lane[2 * i].count + lane[(2 * i) + 1].count;
        Stretch first = std::move(lane[lane[2 * i].count > 0 ? 2 * i : (2 * i) + 1]);
        first.count = count;
        lane[i] = std::move(first);
      }
      std::fill(lane.begin() + (kStretches / 2), lane.end(), Stretch{});
    }
  }
}

std::vector<const SampledRow*> Strip::examples() const {
  std::vector<std::pair<int, const SampledRow*>> ranked;
  for (const Lane& lane : lanes_) {
    unsigned place = 0;
    for (const Stretch& stretch : lane) {
      if (stretch.first_row) {
        ranked.emplace_back(-std::countr_zero(place++), &*stretch.first_row);
      }
    }
  }
  std::ranges::sort(ranked);
  std::vector<const SampledRow*> rows;
  rows.reserve(ranked.size());
  for (const auto& [rank, row] : ranked) {
    rows.push_back(row);
  }
  return rows;
}

Html Strip::section(const std::function<bool(std::uint64_t)>& listed) const {
  const std::size_t used = (last_position_ >> scale()) + 1;
  std::uint64_t tallest = 0;
  for (const Lane& lane : lanes_) {
    tallest = std::max(tallest, std::ranges::max_element(lane, {}, &Stretch::count)->count);
  }
  Html lanes;
  for (const DiffKind kind : {DiffKind::changed, DiffKind::only_a, DiffKind::only_b}) {
    const Stretches lane = Stretches(lanes_.at(static_cast<std::size_t>(kind))).first(used);
    if (sum(lane) > 0) {
      lanes += html(R"(<div class="lane {}"><p>{} {} <small>{}</small></p><svg viewBox="0 0 {} 100" )"
                    R"(preserveAspectRatio="none" aria-hidden="true">{}</svg></div>)",
                    name_of(kind), kind_badge(kind), grouped(sum(lane)), pattern(lane), used,
                    bars(lane, tallest, listed));
    }
  }
  return tallest == 0 ? Html{}
                      : filled(assets::kStripHtml, {{"lanes", lanes}, {"share", escaped(percent(1, used))}});
}

}  // namespace rowdiff
