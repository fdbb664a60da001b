#pragma once

#include "row/layout.h"
#include "text/dialect.h"

namespace rowdiff {

// The layout of rows that are records of delimited text, as the Scanner cuts them.
class TextLayout final : public Layout {
 public:
  explicit TextLayout(TextDialect dialect) : dialect_(std::move(dialect)) {}

  void split(std::span<const Row> rows, std::size_t columns, Cell* cells, Buffer& scratch) const override;
  std::string signature() const override;

 private:
  TextDialect dialect_;
};

}  // namespace rowdiff
