#include "compare/keys/key_batches.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/strings.h"

namespace rowdiff {

// Oracle takes 1,000 values in a list, and SQLite nests 1,000 ORs. MariaDB gives up an index at about
// 16,000 ranges, and its packets can be as small as 1 MB; older drivers stop at 32 KB. A batch ends with the
// key that reaches a limit, so each leaves room.
KeyBatches::Limits KeyBatches::limits_of(db::Engine engine) {
  const bool roomy =
      engine == db::Engine::postgresql || engine == db::Engine::mariadb || engine == db::Engine::sqlite;
  return roomy ? Limits{.values = 10'000, .branches = 800, .bytes = 400'000}
               : Limits{.values = 900, .branches = 100, .bytes = 12'000};
}

KeyBatches::KeyBatches(const KeySet& keys, Side side, const db::Syntax& syntax,
                       std::span<const db::SqlColumn> columns, std::vector<Use> uses, Spellings spellings)
    : keys_(keys), limits_(limits_of(syntax.engine)), uses_(std::move(uses)) {
  const Pairing& pairing = keys.pairing();
  for (std::size_t place = 0; place < pairing.key_size; ++place) {
    literals_.emplace_back(pairing, place, side, syntax, columns[pairing.columns[place].index(side)],
                           spellings);
  }
  choose_tested();
  while (!tested_.empty() && next()) {
    ++count_;
  }
}

void KeyBatches::choose_tested() {
  // A whole row as the key can have hundreds of columns, and the first few narrow it enough.
  constexpr std::size_t kMostTested = 32;
  tested_.resize(std::min(literals_.size(), kMostTested));
  std::iota(tested_.begin(), tested_.end(), 0);
  const std::size_t most_bytes = limits_.bytes / tested_.size();
  KeySet::Cursor cursor(keys_);
  for (const KeySet::Key* key = cursor.next(); key != nullptr && !tested_.empty(); key = cursor.next()) {
    std::erase_if(tested_, [&](std::size_t place) {
      const std::optional<ValueList> values = literals_[place].values_for(*key);
      return !values || values->literals.size() * uses_.size() > most_bytes;
    });
  }
}

std::optional<KeyBatch> KeyBatches::next() {
  if (!cursor_) {
    cursor_.emplace(keys_);
  }
  KeyBatch batch;
  std::vector<Branch> branches;
  std::size_t values = 0;
  std::size_t bytes = 0;
  while (values < limits_.values && branches.size() < limits_.branches && bytes < limits_.bytes) {
    const KeySet::Key* const key = cursor_->next();
    if (key == nullptr) {
      break;
    }
    Branch branch;
    for (const std::size_t place : tested_) {
      branch.push_back(literals_[place].values_for(*key).value());
    }
    if (std::ranges::any_of(branch, &ValueList::empty)) {
      continue;
    }
    if (branches.empty()) {
      batch.first = key->form;
    }
    batch.last = key->form;
    values += std::max<std::size_t>(branch.back().count, 1);
    if (!branches.empty() && std::equal(branch.begin(), branch.end() - 1, branches.back().begin())) {
      bytes += (branch.back().literals.size() + 1) * uses_.size();
      branches.back().back().add(branch.back());
      continue;
    }
    bytes += bytes_of(tested_.front(), branch.front());
    for (std::size_t i = 0; i < branch.size(); ++i) {
      bytes += bytes_of(tested_[i], branch[i]);
    }
    branches.push_back(std::move(branch));
  }
  if (branches.empty()) {
    cursor_.reset();
    return std::nullopt;
  }
  for (const Use& use : uses_) {
    batch.conditions.push_back(condition(branches, use));
  }
  return batch;
}

std::size_t KeyBatches::bytes_of(std::size_t place, const ValueList& values) const {
  constexpr std::size_t kWords = 16;
  std::size_t bytes = 0;
  for (const Use& use : uses_) {
    bytes += values.literals.size() + ((use[place].size() + kWords) * (values.null ? 2 : 1));
  }
  return bytes;
}

std::string KeyBatches::condition(std::span<const Branch> branches, const Use& use) const {
  std::vector<std::string> choices;
  ValueList leading;
  for (const Branch& branch : branches) {
    std::vector<std::string> tests;
    tests.reserve(branch.size());
    for (std::size_t i = 0; i < branch.size(); ++i) {
      tests.push_back(branch[i].condition(use[tested_[i]]));
    }
    choices.push_back(joined(tests, " AND "));
    leading.add(branch.front());
  }
  if (choices.size() == 1) {
    return choices.front();
  }
  // One look at a list spares most rows the walk along the choices.
  return fmt::format("{} AND ({})", leading.condition(use[tested_.front()]), joined(choices, " OR "));
}

}  // namespace rowdiff
