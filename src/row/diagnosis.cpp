#include "row/diagnosis.h"

namespace rowdiff {
namespace {

// So many short cells of a column are all examined. A long one counts once for each `kShortCell` bytes.
constexpr std::uint64_t kAllowance = 4096;
constexpr std::uint64_t kShortCell = 1024;
// After that, so many cells are examined while the number of changed cells grows by a factor of e.
constexpr std::uint64_t kSampleRate = 128;

}  // namespace

Diagnosis::Diagnosis(const Pairing& pairing)
    : pairing_(&pairing), counts_(pairing.columns.size()), unpaired_(pairing) {}

void Diagnosis::examine_changed(std::size_t column, const Cell& a, const Cell& b) {
  tallies_[column].count(examine(pairing_->columns[column].rule.terms(), a, b));
  Counts& counts = counts_[column];
  counts.work += 1 + ((std::uint64_t{a.size} + b.size) / kShortCell);
  if (counts.work >= kAllowance) {
    // The remainder keeps the sample out of step with any pattern in the rows.
    counts.next_examined =
        counts.changed + (std::max(counts.changed, kAllowance) / kSampleRate) + (counts.work % 7);
  }
}

void Diagnosis::add(const Diagnosis& other) {
  for (std::size_t column = 0; column < counts_.size(); ++column) {
    counts_[column].changed += other.counts_[column].changed;
    counts_[column].forgiven += other.counts_[column].forgiven;
  }
  for (const auto& [column, tally] : other.tallies_) {
    tallies_[column].add(tally);
  }
  unpaired_.add(other.unpaired_);
}

void Diagnosis::explain(Summary& summary) const {
  summary.columns.clear();
  for (std::size_t column = pairing_->key_size; column < counts_.size(); ++column) {
    const ColumnPair& pair = pairing_->columns[column];
    summary.columns.push_back(
        {.name = pair.a.name, .changed = counts_[column].changed, .forgiven = counts_[column].forgiven});
    if (const auto tally = tallies_.find(column); tally != tallies_.end()) {
      tally->second.explain(pair.rule.terms(), summary.equal + summary.changed, summary.columns.back());
    }
  }
  summary.key_mismatch = unpaired_.explain(summary);
}

}  // namespace rowdiff
