#include "text/text_layout.h"

#include <fmt/core.h>

#include <optional>

#include "text/field.h"
#include "text/places.h"

namespace rowdiff {
namespace {

bool wholly_quoted(const Row& row, const TextDialect& dialect) {
  const char* const end = row.payload_data + row.payload_size;
  for (const char* at = row.payload_data;; at = after_delimiter(at, end, dialect)) {
    const Field field = parse_field(at, end, dialect);
    at += field.raw.size();
    if (at == end || !field.has_quotes(dialect)) {
      return field.has_quotes(dialect);
    }
  }
}

// Turns fields that are not simply their bytes into cells.
class FieldDecoder {
 public:
  FieldDecoder(const TextDialect& dialect, std::span<const Row> rows, Buffer& scratch)
      : dialect_(dialect), rows_(rows), scratch_(scratch) {}

  Cell cell(const Field& field, const Row& row) {
    if (!field.has_quotes(dialect_) && field.raw == dialect_.null) {
      return {.data = field.raw.data()};
    }
    if (field.form == FieldForm::encoded) {
      char* const start = free_ == nullptr ? make_room() : free_;
      free_ = decode_field(field, dialect_, start);
      return Cell::of({start, free_});
    }
    if (field.form != FieldForm::quoted) {
      return Cell::of(field.raw);
    }
    const std::string_view text = field.raw.substr(1, field.raw.size() - 2);
    return Cell::of(text, text.empty() && may_mean_null(row) ? Tag::quoted_blank : Tag::plain);
  }

 private:
  // For all rows at once, because earlier cells point there.
  char* make_room() {
    std::size_t bytes = 0;
    for (const Row& row : rows_) {
      bytes += row.payload_size;
    }
    scratch_.clear();
    return scratch_.room(bytes);
  }

  bool may_mean_null(const Row& row) {
    if (dialect_.quotes_everything && examined_ != &row) {
      examined_ = &row;
      wholly_quoted_ = wholly_quoted(row, dialect_);
    }
    return wholly_quoted_;
  }

  const TextDialect& dialect_;
  std::span<const Row> rows_;
  Buffer& scratch_;
  char* free_ = nullptr;
  const Row* examined_ = nullptr;
  bool wholly_quoted_ = false;
};

// A mapped file may have changed since it was scanned, so nothing here relies on the number of fields.
template <unsigned Width>
void split_rows(const TextDialect& dialect, std::span<const Row> rows, std::size_t columns, Cell* cells,
                Buffer& scratch) {
  FieldDecoder decoder(dialect, rows, scratch);
  const char delimiter = dialect.delimiter;
  const char mark = dialect.escaped ? '\\' : '"';
  const std::string_view null = dialect.null;
  for (const Row& row : rows) {
    const char* at = row.payload_data;
    const char* const end = at + row.payload_size;
    Places<Width> stops(at, end, delimiter, mark);
    for (std::size_t column = 0; column < columns; ++column) {
      const char* next = stops.next();
      const bool bare = *next != mark;
      if (bare) [[likely]] {
        const std::string_view text(at, next);
        *cells++ = text == null ? Cell{.data = at} : Cell::of(text);
      } else {
        const Field field = parse_field(at, end, dialect);
        *cells++ = decoder.cell(field, row);
        next = at + field.raw.size();
      }
      at = next == end ? end : after_delimiter(next, end, dialect);
      if (!bare) {
        stops.start_at(at);
      }
    }
  }
}

}  // namespace

void TextLayout::split(std::span<const Row> rows, std::size_t columns, Cell* cells, Buffer& scratch) const {
  (columns <= 2 ? split_rows<16> : split_rows<64>)(dialect_, rows, columns, cells, scratch);
}

std::string TextLayout::signature() const {
  return fmt::format("text {} {} {} {} {} {}", dialect_.delimiter, dialect_.space_after_delimiter,
                     dialect_.escaped, dialect_.cr_ends_lines, dialect_.quotes_everything, dialect_.null);
}

}  // namespace rowdiff
