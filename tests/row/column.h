#pragma once

#include <string>
#include <string_view>

#include "row/pairing.h"

namespace rowdiff {

// A cell that owns padded bytes. In its text, NULL is NULL, and a prefix gives a tag: "int:", "real:",
// "blob:", or "quoted:" for the blank of a wholly quoted row.
class TestCell {
 public:
  explicit TestCell(std::string_view text);

  Cell cell() const { return Cell::of(std::string_view(bytes_).substr(0, size_), tag_); }

 private:
  std::string bytes_;
  std::size_t size_ = 0;
  Tag tag_ = Tag::plain;
};

// The key "id" and the column "v", which B calls "w", with their rules. A type is the name of a Kind,
// "char4", "quoting" for a file that quotes everything, "oracle" for text without an empty string, or
// "sqlite" with an optional declared type: "sqlite:text". `options` are spelled as on the command line.
// `key_size` 2 puts "v" in the key.
Pairing pair_columns(std::string_view type_a, std::string_view type_b, std::string_view options = "",
                     std::size_t key_size = 1);

// Also checks that the form keeps within `max_encoded_size`.
std::string form_of(const CellRule& rule, Side side, const TestCell& cell);

}  // namespace rowdiff
