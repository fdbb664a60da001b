#include "text/field.h"

#include <algorithm>

#include "base/find.h"
#include "row/batch.h"
#include "text/places.h"

namespace rowdiff {
namespace {

const char* find_separator(const char* at, const char* end, const TextDialect& dialect) {
  return find_any(at, end, dialect.delimiter, '\n', '\r');
}

Field parse_escaped(const char* start, const char* end, const TextDialect& dialect) {
  const char carriage_return = dialect.cr_ends_lines ? '\r' : '\n';
  FieldForm form = FieldForm::bare;
  const char* at = start;
  while ((at = find_any(at, end, dialect.delimiter, '\n', carriage_return, '\\')) != end && *at == '\\') {
    form = FieldForm::encoded;
    at = std::min(at + 2, end);
  }
  return {.raw = {start, at}, .form = form};
}

Field parse_quoted(const char* start, const char* end, const TextDialect& dialect) {
  FieldForm form = FieldForm::quoted;
  Places<64> quotes(start + 1, end, '"', '"');
  const char* at = nullptr;
  while ((at = quotes.next()) + 1 < end && at[1] == '"') {
    form = FieldForm::encoded;
    quotes.next();
  }
  if (at == end) {
    return {.raw = {start, end}, .form = FieldForm::unclosed};
  }
  ++at;
  const char* const separator = find_separator(at, end, dialect);
  if (separator == at) {
    return {.raw = {start, at}, .form = form};
  }
  // In `"Ol' Blue Eyes" live` the quotes are text. With a separator between them there is no telling.
  const bool plain_text = find_separator(start, at, dialect) == at;
  return {.raw = {start, separator}, .form = plain_text ? FieldForm::bare : FieldForm::text_after_quote};
}

char unescaped(char letter) {
  switch (letter) {
    case '0': return '\0';
    case 'b': return '\b';
    case 'f': return '\f';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'v': return '\v';
    case 'Z': return '\x1a';
    default: return letter;
  }
}

}  // namespace

Field parse_field(const char* at, const char* end, const TextDialect& dialect) {
  if (dialect.escaped) {
    return parse_escaped(at, end, dialect);
  }
  if (at != end && *at == '"') {
    return parse_quoted(at, end, dialect);
  }
  return {.raw = {at, find_separator(at, end, dialect)}};
}

char* decode_field(const Field& field, const TextDialect& dialect, char* to) {
  const std::size_t quote = field.has_quotes(dialect) && !field.broken() ? 1 : 0;
  const char* at = field.raw.data() + quote;
  const char* const end = field.raw.data() + field.raw.size() - quote;
  if (field.form == FieldForm::encoded) {
    const char mark = dialect.escaped ? '\\' : '"';
    Places<64> marks(at, end, mark, mark);
    for (const char* found = nullptr; (found = marks.next()) + 1 < end; at = found + 2) {
      to = copy_padded(to, at, static_cast<std::size_t>(found - at));
      if (found[1] == mark) {
        *to++ = mark;
        marks.next();
      } else {
        *to++ = unescaped(found[1]);
      }
    }
  }
  return copy_padded(to, at, static_cast<std::size_t>(end - at));
}

const char* parse_record(const char* at, const char* end, const TextDialect& dialect,
                         std::vector<Field>& fields) {
  fields.clear();
  while (true) {
    const Field field = parse_field(at, end, dialect);
    // Enough to tell that there are too many, without memory for each.
    if (fields.size() > kMaxColumns) {
      fields.pop_back();
    }
    fields.push_back(field);
    at += field.raw.size();
    if (at == end || field.broken() || is_line_end(*at, dialect)) {
      return at;
    }
    at = after_delimiter(at, end, dialect);
  }
}

}  // namespace rowdiff
