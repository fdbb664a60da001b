#pragma once

#include <cstdint>
#include <string_view>

namespace rowdiff {

enum class Side : std::uint8_t { a, b };

enum class Tag : std::uint8_t {
  plain,  // a value of its column's kind
  null,
  // The "" of a row in which every field is quoted, in a file whose header is too: the writer could have
  // meant NULL. It is the empty string unless a rule says otherwise.
  quoted_blank,
  // SQLite's storage classes, in a dynamic column, where text is `plain`. They are spelled as the kinds
  // integer, float64 and binary are.
  integer,
  real,
  blob,
};

// One value, unquoted and unescaped. It points into a row or a scratch buffer and owns nothing.
// NULL has size zero.
struct Cell {
  const char* data = "";
  std::uint32_t size = 0;
  Tag tag = Tag::null;

  static Cell of(std::string_view text, Tag tag = Tag::plain) {
    return {.data = text.data(), .size = static_cast<std::uint32_t>(text.size()), .tag = tag};
  }

  bool null() const { return tag == Tag::null; }
  std::string_view text() const { return {data, size}; }
  bool same_bytes(const Cell& other) const { return tag == other.tag && text() == other.text(); }
};

}  // namespace rowdiff
