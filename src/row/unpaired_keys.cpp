#include "row/unpaired_keys.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "row/hex.h"
#include "row/tally.h"

namespace rowdiff {
namespace {

using Key = UnpairedKeys::Key;

constexpr std::size_t kMaxCellBytes = 256;
constexpr std::size_t kMaxShown = 200;
// Of A's keys, so many are held against each of B's.
constexpr std::size_t kMaxSearched = 48;

Cell cell_of(const Key& key, std::size_t column) {
  return Cell::of(key.cells[column].second, key.cells[column].first);
}

std::string shown(const Pairing& pairing, Side side, const Key& key) {
  Buffer text;
  for (std::size_t i = 0; i < key.cells.size() && text.size() <= kMaxShown; ++i) {
    const Cell cell = cell_of(key, i);
    text.append(i == 0 ? "" : "|");
    if (!cell.null() && pairing.columns[i].rule.terms().of(side).kind_of(cell.tag) == Kind::binary) {
      append_binary(cell.text(), text);
    } else {
      text.append(cell.null() ? "NULL" : cell.text());
    }
  }
  return fmt::format("{}{}", text.view().substr(0, kMaxShown), text.size() > kMaxShown ? "..." : "");
}

// These also fit keys that have nothing to do with each other: 1 and 10, or any two full hours.
bool is_weak(const Finding& finding) {
  return finding.reason >= Reason::rounding && finding.reason != Reason::encoding &&
         (finding.reason <= Reason::truncation || finding.remedies.empty());
}

// By column; empty unless each column that differs has a reason.
std::map<std::size_t, Finding> findings_between(const Pairing& pairing, const Key& a, const Key& b,
                                                bool allow_weak) {
  std::map<std::size_t, Finding> findings;
  for (std::size_t i = 0; i < pairing.key_size && !a.cut && !b.cut; ++i) {
    const CellRule& rule = pairing.columns[i].rule;
    if (rule.keys_pair(cell_of(a, i), cell_of(b, i))) {
      continue;
    }
    Finding finding = examine(rule.terms(), cell_of(a, i), cell_of(b, i));
    if (finding.reason == Reason::none || (is_weak(finding) && !allow_weak)) {
      return {};
    }
    std::erase_if(finding.remedies, [](const Remedy& remedy) { return remedy.is_tolerance(); });
    findings.emplace(i, std::move(finding));
  }
  return findings;
}

// Keys of A and B that a reason connects.
struct Matches {
  std::size_t count = 0;
  const Key* first_a = nullptr;
  const Key* first_b = nullptr;
  std::map<std::size_t, Tally> columns;

  bool add(const Pairing& pairing, const Key& a, const Key& b, bool allow_weak) {
    const std::map<std::size_t, Finding> findings = findings_between(pairing, a, b, allow_weak);
    for (const auto& [column, finding] : findings) {
      columns[column].count(finding);
    }
    if (!findings.empty() && count++ == 0) {
      first_a = &a;
      first_b = &b;
    }
    return !findings.empty();
  }
};

Matches find_matches(const Pairing& pairing, std::span<const Key> a, std::span<const Key> b) {
  Matches matches;
  for (const Key& key : a.first(std::min(a.size(), kMaxSearched))) {
    std::ignore =
        std::ranges::any_of(b, [&](const Key& other) { return matches.add(pairing, key, other, false); });
  }
  if (matches.count > 0) {
    return matches;
  }
  // A weak reason keeps the keys in order, and counts only if it holds for nearly all of them.
  const std::size_t size = std::min(a.size(), b.size());
  for (std::size_t i = 0; i < size; ++i) {
    matches.add(pairing, a[i], b[i], true);
  }
  return matches.count * 4 >= size * 3 ? matches : Matches();
}

}  // namespace

void UnpairedKeys::keep(Side side, const Cell* row) {
  Sample& sample = samples_[static_cast<std::size_t>(side)];
  Key& key = sample.keys.emplace_back();
  Buffer form;
  for (const ColumnPair& column : pairing_->key()) {
    Cell cell = row[column.index(side)];
    key.cut = key.cut || cell.size > kMaxCellBytes || sample.bytes > 2 * kMaxBytes;
    cell.size = std::min<std::uint32_t>(cell.size, kMaxCellBytes);
    key.cells.emplace_back(cell.tag, cell.text());
    sample.bytes += sizeof key.cells[0] + cell.size;
    if (form.size() < kMaxCellBytes) {
      form.set_end(column.rule.encode(side, cell, form.room(column.rule.max_encoded_size(cell.size))));
    }
    if (key.cut) {
      break;
    }
  }
  key.form = form.view();
}

void UnpairedKeys::add(const UnpairedKeys& other) {
  for (std::size_t side = 0; side < samples_.size(); ++side) {
    std::vector<Key>& keys = samples_.at(side).keys;
    const std::vector<Key>& more = other.samples_.at(side).keys;
    // Each list starts where its thread did, so only the first keys of all are known to have no gaps.
    const std::size_t size = std::min(keys.size() + more.size(), kMaxKeys);
    keys.insert(keys.end(), more.begin(), more.end());
    std::ranges::sort(keys, {}, [](const Key& key) { return std::tie(key.form, key.cells); });
    keys.resize(size);
  }
}

std::optional<KeyMismatch> UnpairedKeys::explain(const Summary& summary) const {
  const std::uint64_t paired = summary.equal + summary.changed;
  const std::uint64_t unpaired = std::min(summary.a.unpaired, summary.b.unpaired);
  const std::vector<Key>& a = of(Side::a).keys;
  const std::vector<Key>& b = of(Side::b).keys;
  if (a.empty() || b.empty() || paired > unpaired) {
    return std::nullopt;
  }
  const Matches matches = find_matches(*pairing_, a, b);
  if (matches.count == 0 && paired * 10 > unpaired) {
    return std::nullopt;
  }
  KeyMismatch mismatch{.key_a = shown(*pairing_, Side::a, matches.count > 0 ? *matches.first_a : a.front()),
                       .key_b = shown(*pairing_, Side::b, matches.count > 0 ? *matches.first_b : b.front())};
  for (const auto& [column, tally] : matches.columns) {
    const std::string& name = pairing_->columns[column].a.name;
    if (mismatch.explanation.size() < kMaxShown) {
      mismatch.explanation += fmt::format("{}{} differs {}", mismatch.explanation.empty() ? "" : ", ", name,
                                          tally.words(tally.commonest_reason()));
    }
    for (const Remedy& remedy : tally.best_remedies()) {
      add_options(mismatch.remedy, remedy.options(name));
    }
  }
  return mismatch;
}

}  // namespace rowdiff
