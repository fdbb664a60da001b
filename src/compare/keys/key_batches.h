#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compare/keys/key_literals.h"

namespace rowdiff {

// What one statement matches.
struct KeyBatch {
  std::vector<std::string> conditions;  // one for each use
  // Canonical forms. The batch has every key of the set from the first to the last.
  std::string first;
  std::string last;
};

// A set of keys as conditions in one side's SQL, cut so that each statement is within the engine's limits.
class KeyBatches {
 public:
  // One expression for each column of the key. A statement may have several such uses.
  using Use = std::vector<std::string>;

  // `columns` are the side's, in the order of its schema. The keys outlive it.
  KeyBatches(const KeySet& keys, Side side, const db::Syntax& syntax, std::span<const db::SqlColumn> columns,
             std::vector<Use> uses, Spellings spellings);

  // The places in the key that the conditions test. They leave out any column for which they could miss a
  // row. If that leaves none, there are no batches.
  std::span<const std::size_t> tested() const { return tested_; }
  std::size_t count() const { return count_; }

  // Nothing at the end, after which it starts again.
  std::optional<KeyBatch> next();

 private:
  // Keys that differ only in the last tested column. It has one list for each.
  using Branch = std::vector<ValueList>;

  struct Limits {
    std::size_t values;
    std::size_t branches;
    std::size_t bytes;
  };

  static Limits limits_of(db::Engine engine);
  void choose_tested();
  std::size_t bytes_of(std::size_t place, const ValueList& values) const;
  std::string condition(std::span<const Branch> branches, const Use& use) const;

  const KeySet& keys_;
  Limits limits_;
  std::vector<Use> uses_;
  std::vector<KeyLiterals> literals_;
  std::vector<std::size_t> tested_;
  std::size_t count_ = 0;
  std::optional<KeySet::Cursor> cursor_;
};

}  // namespace rowdiff
