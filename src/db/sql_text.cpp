#include "db/sql_text.h"

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "base/words.h"
#include "row/unicode.h"
#include "rowdiff/error.h"

namespace rowdiff::db {
namespace {

// Each `..._size` is of what `rest` starts with. What is never closed runs to the end.

std::size_t size_through(std::string_view rest, std::string_view closing, std::size_t from) {
  const std::size_t at = rest.find(closing, from);
  return at == std::string_view::npos ? rest.size() : at + closing.size();
}

std::size_t block_comment_size(std::string_view rest, bool nested) {
  std::size_t at = 2;
  for (unsigned depth = 1; depth > 0 && at < rest.size(); ++at) {
    if (rest.substr(at).starts_with("*/")) {
      --depth;
      ++at;
    } else if (nested && rest.substr(at).starts_with("/*")) {
      ++depth;
      ++at;
    }
  }
  return at;
}

// Zero unless it is a space or a comment.
std::size_t blank_size(std::string_view rest, const Lexicon& lexicon) {
  if (rest.starts_with("/*")) {
    return lexicon.hash_comments && rest.starts_with("/*!")
               ? 0
               : block_comment_size(rest, lexicon.nested_comments);
  }
  // MariaDB reads 1--1 as a subtraction.
  const bool dashes = rest.starts_with("--") && (!lexicon.hash_comments || rest.size() == 2 ||
                                                 static_cast<unsigned char>(rest[2]) <= ' ');
  if (dashes || (lexicon.hash_comments && rest.starts_with('#'))) {
    return size_through(rest, "\n", 0);
  }
  return static_cast<unsigned char>(rest[0]) <= ' ' ? 1 : 0;
}

std::size_t quoted_size(std::string_view rest, char closing, bool escapes) {
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == closing && (at + 1 == rest.size() || rest[at + 1] != closing)) {
      return at + 1;
    }
    if (rest[at] == closing || (escapes && rest[at] == '\\')) {
      ++at;
    }
  }
  return rest.size();
}

std::size_t word_size(std::string_view rest, bool with_dollars) {
  const auto in_word = [&](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80 || (with_dollars && c == '$');
  };
  return std::ranges::find_if_not(rest, in_word) - rest.begin();
}

std::size_t token_size(std::string_view rest, const Lexicon& lexicon) {
  const char first = rest[0];
  if (first == '\'' || first == '"' || first == '`') {
    return quoted_size(rest, first, lexicon.backslash_escapes && first != '`');
  }
  if (lexicon.brackets && first == '[') {
    return quoted_size(rest, ']', false);
  }
  if (lexicon.postgresql_quotes && (rest.starts_with("E'") || rest.starts_with("e'"))) {
    return 1 + quoted_size(rest.substr(1), '\'', true);
  }
  if (lexicon.postgresql_quotes && first == '$') {
    const std::string_view tag = rest.substr(0, word_size(rest.substr(1), false) + 2);
    return tag.size() > 1 && tag.ends_with('$') ? size_through(rest, tag, tag.size()) : 1;
  }
  return std::max<std::size_t>(word_size(rest, true), 1);
}

}  // namespace

std::string enclosed(std::string_view text, char mark) {
  return mark + replaced(text, std::string(1, mark), std::string(2, mark)) + mark;
}

std::optional<std::uint64_t> count_in(std::string_view text) {
  std::uint64_t count = 0;
  return parse_whole(text, count) ? std::optional(count) : std::nullopt;
}

Token first_token(std::string_view sql, const Lexicon& lexicon) {
  const std::size_t blank = blank_size(sql, lexicon);
  return {.text = sql.substr(0, blank != 0 ? blank : token_size(sql, lexicon)), .blank = blank != 0};
}

std::string bare_statement(std::string_view sql, const Lexicon& lexicon) {
  sql = without_byte_order_mark(sql);
  std::optional<std::size_t> start;
  std::size_t end = 0;
  bool ended = false;
  for (std::size_t at = 0; at < sql.size();) {
    const std::string_view rest = sql.substr(at);
    if (const std::size_t blank = blank_size(rest, lexicon); blank != 0) {
      at += blank;
    } else if (rest[0] == ';') {
      ended = start.has_value();
      ++at;
    } else if (ended) {
      throw Error("the SQL has more than one statement", "give a single query");
    } else {
      start = start.value_or(at);
      end = at += token_size(rest, lexicon);
    }
  }
  if (!start) {
    throw Error("the SQL is empty");
  }
  return std::string(sql.substr(*start, end - *start));
}

}  // namespace rowdiff::db
