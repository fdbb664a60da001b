#include "compare/levels/match_query.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

constexpr std::string_view kExample =
    "write it as {{match round(code, -4)}}, with a comma between expressions";

// Takes the opening of a match off `sql`, if it starts with one.
bool take_opening(std::string_view& sql, const db::Lexicon& lexicon) {
  const std::size_t word =
      sql.starts_with("{{") ? sql.find_first_not_of(" \t\r\n", 2) : std::string_view::npos;
  if (word == std::string_view::npos) {
    return false;
  }
  const std::string_view name = db::first_token(sql.substr(word), lexicon).text;
  if (ascii_lower(name) != "match") {
    return false;
  }
  sql.remove_prefix(word + name.size());
  return true;
}

// Takes the rest of the match off `sql`.
KeyBatches::Use take_expressions(std::string_view& sql, const db::Lexicon& lexicon) {
  KeyBatches::Use expressions(1);
  for (int depth = 0; depth != 0 || !sql.starts_with("}}");) {
    if (sql.empty() || depth < 0) {
      throw Error("{{match is not closed, or its brackets do not pair up", std::string(kExample));
    }
    const db::Token token = db::first_token(sql, lexicon);
    sql.remove_prefix(token.text.size());
    depth += token.text == "(" || token.text == "[" || token.text == "{" ? 1 : 0;
    depth -= token.text == ")" || token.text == "]" || token.text == "}" ? 1 : 0;
    if (depth == 0 && token.text == ",") {
      expressions.emplace_back();
    } else {
      expressions.back() += token.blank ? " " : token.text;
    }
  }
  sql.remove_prefix(2);
  for (std::string& expression : expressions) {
    if (without_outer_spaces(expression).empty()) {
      throw Error("{{match}} lacks an expression", std::string(kExample));
    }
    expression = fmt::format("({})", without_outer_spaces(expression));
  }
  return expressions;
}

}  // namespace

MatchQuery::MatchQuery(std::string_view sql, const db::Lexicon& lexicon) {
  while (!sql.empty()) {
    if (take_opening(sql, lexicon)) {
      uses_.push_back(take_expressions(sql, lexicon));
      texts_.emplace_back();
    } else {
      const std::string_view token = db::first_token(sql, lexicon).text;
      texts_.back() += token;
      sql.remove_prefix(token.size());
    }
  }
}

std::string MatchQuery::with(std::span<const std::string> conditions) const {
  std::string sql = texts_.front();
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    sql += fmt::format("({}){}", conditions[i], texts_.at(i + 1));
  }
  return sql;
}

std::string MatchQuery::with_no_row() const {
  std::vector<std::string> conditions;
  conditions.reserve(uses_.size());
  for (const KeyBatches::Use& use : uses_) {
    conditions.push_back(fmt::format("{} IS NULL AND 1 <> 1", joined(use, " IS NULL AND ")));
  }
  return with(conditions);
}

std::string MatchQuery::with_every_row() const {
  return with(std::vector<std::string>(uses_.size(), "1 = 1"));
}

}  // namespace rowdiff
