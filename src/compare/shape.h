#pragma once

#include <string>

#include "compare/open_side.h"

namespace rowdiff {

// What a side has to be when it is opened again. The pairing of columns, and so the form of a key, rests on
// it.
struct Shape {
  std::string table;  // that the name led to, with its schema; empty for a file or a query
  Schema schema;
  bool quotes_everything = false;
  bool empty_is_null = false;
  bool header_looks_like_data = false;

  bool operator==(const Shape& other) const;
};

Shape shape_of(const OpenSide& side);

}  // namespace rowdiff
