#pragma once

#include <span>
#include <string>
#include <vector>

#include "compare/keys/key_batches.h"
#include "db/sql_text.h"

namespace rowdiff {

// A level's query, cut at each {{match EXPR, ...}} outside its quotes and comments.
class MatchQuery {
 public:
  // Throws Error for a match that is not closed or lacks an expression.
  MatchQuery(std::string_view sql, const db::Lexicon& lexicon);

  // The expressions of each match, in parentheses.
  const std::vector<KeyBatches::Use>& uses() const { return uses_; }

  // With one condition for each match.
  std::string with(std::span<const std::string> conditions) const;
  std::string with_every_row() const;
  // It matches no row, but has the expressions, so that the engine checks them.
  std::string with_no_row() const;

 private:
  std::vector<std::string> texts_{1};  // around the matches
  std::vector<KeyBatches::Use> uses_;
};

}  // namespace rowdiff
