#include "report/html/row_sample.h"

#include <algorithm>

#include "report/html/rows_section.h"

namespace rowdiff {
namespace {

// With the summary and the strip, the page stays under 5 MB.
constexpr std::size_t kMostSampleBytes = 3'900'000;
// Of those, what the columns' examples share out, and what they may take by running over their shares.
constexpr std::size_t kExampleBytes = 2'500'000;
constexpr std::size_t kMostExampleBytes = 3'700'000;

constexpr std::size_t kMostFirstRows = 2000;
constexpr std::size_t kRowsInASample = 500;  // the first rows fill a sample up to this

constexpr RowLimits kFirstRowLimits{.bytes = 64'000, .value_width = 200};
constexpr RowLimits kExampleLimits{.bytes = 6000, .value_width = 160};

SampledRow sampled(const Columns& columns, const Difference& difference, std::uint64_t number,
                   RowLimits limits) {
  RenderedRow row = render_row(columns, difference, number, limits);
  return {.number = number,
          .html = std::move(row.html),
          .every_change = row.changes_shown == difference.changed.size()};
}

}  // namespace

RowSample::RowSample(const Columns& columns)
    : columns_(columns),
      examples_per_column_(
          static_cast<std::uint8_t>(std::clamp<std::size_t>(200 / (columns.size() + 1), 1, 10))),
      bytes_per_example_(
          std::min(kExampleLimits.bytes, kExampleBytes / ((columns.size() + 1) * examples_per_column_))),
      coverage_(columns.size()) {}

void RowSample::offer(const Difference& difference, std::uint64_t number) {
  if (wants_first_rows()) {
    offer_as_first(difference, number);
  }
  offer_as_example(difference, number);
}

void RowSample::offer_as_first(const Difference& difference, std::uint64_t number) {
  first_rows_.push_back(sampled(columns_, difference, number, kFirstRowLimits));
  first_bytes_ += first_rows_.back().html.size();
  wants_first_rows_ = first_rows_.size() < kMostFirstRows && first_bytes_ < kMostSampleBytes;
}

void RowSample::offer_as_example(const Difference& difference, std::uint64_t number) {
  const auto lacks_examples = [&](std::uint32_t column) {
    return coverage_[column].examples < examples_per_column_;
  };
  const auto lacking = static_cast<std::size_t>(std::ranges::count_if(difference.changed, lacks_examples));
  for (const std::uint32_t column : difference.changed) {
    coverage_[column].changed = true;
  }
  if (lacking == 0 || chosen_bytes_ >= kMostExampleBytes) {
    return;
  }
  constexpr std::size_t kBytesPerCharacter = 16;  // two values, their markup and the name
  const RowLimits limits{.bytes = std::min(lacking * bytes_per_example_, kMostExampleBytes - chosen_bytes_),
                         .value_width = std::clamp<std::size_t>(bytes_per_example_ / kBytesPerCharacter, 12,
                                                                kExampleLimits.value_width)};
  std::vector<std::uint32_t> order(difference.changed.begin(), difference.changed.end());
  RenderedRow row = render_row(columns_, difference, number, limits);
  if (row.changes_shown < order.size()) {
    std::ranges::sort(order, {},
                      [&](std::uint32_t column) { return std::pair(!lacks_examples(column), column); });
    Difference reordered = difference;
    reordered.changed = order;
    row = render_row(columns_, reordered, number, limits);
  }
  for (const std::uint32_t column : std::span(order).first(row.changes_shown)) {
    coverage_[column].examples += lacks_examples(column) ? 1 : 0;
  }
  chosen_bytes_ += row.html.size();
  chosen_.emplace(number, std::move(row.html));
}

SampledRow RowSample::render(const Difference& difference, std::uint64_t number) const {
  return sampled(columns_, difference, number, kExampleLimits);
}

// A row that is already listed gives way to a fuller form of itself that loses no change.
void RowSample::take(const SampledRow& row) {
  const auto listed = chosen_.find(row.number);
  const std::size_t before = listed == chosen_.end() ? 0 : listed->second.size();
  const bool better = before == 0 || (row.every_change && row.html.size() > before);
  if (better && chosen_bytes_ - before + row.html.size() <= kMostSampleBytes) {
    chosen_bytes_ += row.html.size() - before;
    chosen_[row.number] = row.html;
  }
}

void RowSample::choose(std::span<const SampledRow* const> spread, std::uint64_t written) {
  for (const SampledRow* row : spread) {
    take(*row);
  }
  for (const SampledRow& row : first_rows_) {
    if (first_rows_.size() == written || size() < kRowsInASample || lists(row.number)) {
      take(row);
    }
  }
}

std::size_t RowSample::columns_missed() const {
  return std::ranges::count_if(coverage_,
                               [](Coverage column) { return column.changed && column.examples == 0; });
}

Html RowSample::rows() const {
  Html all;
  for (const auto& [number, row] : chosen_) {
    all += row;
  }
  return all;
}

}  // namespace rowdiff
