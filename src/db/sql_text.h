#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// Building and trimming the text of statements.
namespace rowdiff::db {

// Between two marks, with each mark inside doubled.
std::string enclosed(std::string_view text, char mark);

// A whole number from a catalog; nothing for any other text.
std::optional<std::uint64_t> count_in(std::string_view text);

// Where an engine's comments and quotes go beyond the standard's.
struct Lexicon {
  bool backslash_escapes = false;  // 'it\'s'
  bool hash_comments = false;      // # to the end of the line; /*! is code
  bool postgresql_quotes = false;  // E'it\'s' and $tag$it's$tag$
  bool nested_comments = false;
  bool brackets = false;  // [name]
};

// What some SQL starts with: a word, a quoted text or name, a comment or one other character.
struct Token {
  std::string_view text;
  bool blank = false;  // a space or a comment
};

Token first_token(std::string_view sql, const Lexicon& lexicon);

// The one statement in `sql`, without the comments and semicolons around it. Throws Error if there is none,
// or a second.
std::string bare_statement(std::string_view sql, const Lexicon& lexicon);

}  // namespace rowdiff::db
