#include "row/tally.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "base/words.h"
#include "row/duration.h"

namespace rowdiff {
namespace {

using Option = Remedy::Option;

double size_of_tolerance(const Remedy& remedy) {
  if (remedy.option == Option::time_tolerance) {
    return static_cast<double>(parse_duration("--time-tolerance", remedy.value).count());
  }
  double size = 0;
  std::from_chars(remedy.value.data(), remedy.value.data() + remedy.value.size(), size);
  return size;
}

// Whether `remedy` only forgives, so that it can stand beside `chosen`.
bool goes_with(const Remedy& remedy, const Remedy& chosen) {
  return !remedy.leniency.type && (remedy.option == Option::none || remedy.is_tolerance()) &&
         (!chosen.leniency.type || !(remedy.leniency.by_value || remedy.is_tolerance()));
}

}  // namespace

void Tally::Gaps::add(const Gaps& other) {
  if (other.count > 0) {
    least = count == 0 ? other.least : std::min(least, other.least);
    most = count == 0 ? other.most : std::max(most, other.most);
    count += other.count;
  }
}

void Tally::count(const Finding& finding) {
  ++examined_;
  ++cells_.at(static_cast<std::size_t>(finding.reason));
  if (finding.gap) {
    const Gaps gap{.count = 1, .least = *finding.gap, .most = *finding.gap};
    (finding.gap_in_seconds ? times_ : numbers_).add(gap);
    offsets_.add(finding.reason == Reason::time_offset ? gap : Gaps());
  }
  for (const Remedy& remedy : finding.remedies) {
    add({.reason = finding.reason, .remedy = remedy, .cells = 1});
  }
}

void Tally::add(const Tally& other) {
  examined_ += other.examined_;
  std::ranges::transform(cells_, other.cells_, cells_.begin(), std::plus());
  numbers_.add(other.numbers_);
  times_.add(other.times_);
  offsets_.add(other.offsets_);
  for (const Vote& vote : other.votes_) {
    add(vote);
  }
}

void Tally::add(const Vote& vote) {
  constexpr std::size_t kMaxVotes = 32;
  // A larger tolerance does the work of a smaller one.
  const auto known = std::ranges::find_if(votes_, [&](const Vote& one) {
    return one.reason == vote.reason &&
           (vote.remedy.is_tolerance() ? one.remedy.option == vote.remedy.option : one.remedy == vote.remedy);
  });
  if (known != votes_.end()) {
    known->cells += vote.cells;
    if (known->remedy != vote.remedy && size_of_tolerance(vote.remedy) > size_of_tolerance(known->remedy)) {
      known->remedy = vote.remedy;
    }
  } else if (votes_.size() < kMaxVotes) {
    votes_.push_back(vote);
  }
}

std::vector<Reason> Tally::reasons() const {
  std::vector<Reason> found;
  for (std::size_t i = 0; i < static_cast<std::size_t>(Reason::none); ++i) {
    if (cells_.at(i) > 0) {
      found.push_back(static_cast<Reason>(i));
    }
  }
  std::ranges::sort(found, {}, [&](Reason reason) { return std::pair(examined_ - cells(reason), reason); });
  return found;
}

Reason Tally::commonest_reason() const {
  const std::vector<Reason> found = reasons();
  return found.empty() ? Reason::none : found.front();
}

std::string Tally::words(Reason reason) const {
  return reason == Reason::time_offset && offsets_.least == offsets_.most
             ? "by exactly " + gap_in_words(offsets_.most, true)
             : std::string(words_for(reason));
}

std::vector<Remedy> Tally::best_remedies() const {
  // Equal counts go by reason, since which came first depends on the threads. Those of one reason stay in
  // their order, which has the plainest remedy first.
  std::multimap<std::pair<std::uint64_t, int>, Vote, std::greater<>> votes;
  for (const Vote& vote : votes_) {
    // A zone moves every cell of its column, so it has to fit nearly all that were seen.
    if (vote.remedy.option != Option::time_zone || vote.cells * 10 >= examined_ * 9) {
      votes.emplace(std::pair(vote.cells, -static_cast<int>(vote.reason)), vote);
    }
  }
  std::vector<Remedy> remedies;
  std::vector<Reason> served;
  for (const auto& [rank, vote] : votes) {
    const bool is_new = vote.remedy.is_tolerance() || std::ranges::find(served, vote.reason) == served.end();
    if (remedies.empty() || (is_new && goes_with(vote.remedy, remedies.front()))) {
      remedies.push_back(vote.remedy);
      served.push_back(vote.reason);
    }
  }
  return remedies;
}

std::string Tally::explanation(std::uint64_t changed) const {
  constexpr std::size_t kShown = 3;
  const auto they_differ = [&](std::uint64_t count) {
    if (examined_ < changed) {
      return count == examined_
                 ? "all differ"
                 : fmt::format("about {}% differ", std::clamp<std::uint64_t>(count * 100 / examined_, 1, 99));
    }
    if (count == examined_) {
      return changed == 1 ? "it differs" : fmt::format("all {} differ", grouped(changed));
    }
    return fmt::format("{} of {} differ{}", grouped(count), grouped(changed), count == 1 ? "s" : "");
  };
  std::vector<Reason> found = reasons();
  found.resize(std::min(found.size(), kShown));
  std::string text;
  for (const Reason reason : found) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", they_differ(cells(reason)), words(reason));
  }
  for (const Gaps* gaps : {&numbers_, &times_}) {
    if (text.empty() && examined_ > 1 && gaps->count == examined_ && gaps->least == gaps->most &&
        std::isnormal(gaps->most)) {
      text =
          fmt::format("{} by exactly {}", they_differ(examined_), gap_in_words(gaps->most, gaps == &times_));
    }
  }
  if (examined_ < changed) {
    return fmt::format("in a sample of {}, {}", grouped(examined_),
                       text.empty() ? "no cause was found" : text);
  }
  return text;
}

void Tally::explain(const Terms& terms, std::uint64_t paired, ColumnSummary& column) const {
  column.examined = examined_;
  for (const Reason reason : reasons()) {
    if (!cause_name(reason).empty()) {
      column.causes[std::string(cause_name(reason))] += cells(reason);
    }
  }
  if (times_.count + numbers_.count > 0) {
    const bool times = times_.count > numbers_.count;
    column.largest_gap = gap_in_words((times ? times_ : numbers_).largest(), times);
  }
  column.explanation = explanation(column.changed);
  if (cells(Reason::null_or_empty) > 0 && terms.a.stores_empty_as_null != terms.b.stores_empty_as_null) {
    column.explanation +=
        fmt::format("; {} stores empty text as NULL", terms.a.stores_empty_as_null ? 'A' : 'B');
  }
  if (column.explanation.find("--encoding") == std::string::npos && cells(Reason::not_utf8) > 0) {
    column.explanation += "; some bytes are not UTF-8, see --encoding";
  }
  for (const Remedy& remedy : best_remedies()) {
    if (remedy.option == Option::time_zone && column.changed * 2 < paired) {
      column.explanation += "; --time-zone-b would shift the rows that agree as well";
    } else {
      add_options(column.remedy, remedy.options(column.name));
    }
  }
}

}  // namespace rowdiff
