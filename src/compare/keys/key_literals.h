#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/keys/key_set.h"
#include "db/literal.h"

namespace rowdiff {

// Where several stored values would pair with one key, as 12 and '12.0' can in SQLite, which are sought.
enum class Spellings : std::uint8_t {
  all,
  seen,  // the keys are groups that this side has just listed, so it uses no other spelling
};

// The values of one column for which `IN (...)` or `IS NULL` is to hold.
struct ValueList {
  std::string literals;  // separated by commas
  std::size_t count = 0;
  bool null = false;

  bool empty() const { return count == 0 && !null; }
  bool operator==(const ValueList&) const = default;
  void add(const ValueList& other);
  std::string condition(std::string_view expression) const;
};

// Says in one side's SQL which values of one key column pair with a key. SQL may then match more rows, as
// under a collation that ignores case, but never fewer.
class KeyLiterals {
 public:
  // `place` counts in the pairing's key.
  KeyLiterals(const Pairing& pairing, std::size_t place, Side side, const db::Syntax& syntax,
              const db::SqlColumn& column, Spellings spellings);

  // Nothing if no list is sure to hold them all, as under --trim.
  std::optional<ValueList> values_for(const KeySet::Key& key);

 private:
  std::optional<ValueList> values_for_null();
  std::optional<Cell> converted(const Cell& other);
  bool is_only_spelling(const Cell& cell) const;
  bool add(const Cell& cell, ValueList& values);
  bool add_text(std::string_view text, ValueList& values);

  CellRule rule_;
  std::size_t place_;
  Side side_;
  db::ColumnLiteral literal_;
  Spellings spellings_;
  Buffer store_;
  Buffer text_;
};

}  // namespace rowdiff
