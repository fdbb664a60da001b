#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff::generate {

// What a cell is made from.
struct Draw {
  std::uint64_t id;
  std::uint64_t random;  // the same on both sides
  bool altered;          // this is B's version of a changed row; every shape has a column that shows it
};

struct Column {
  std::string name;
  std::string_view sql_type;
  void (*write)(fmt::memory_buffer& out, Draw draw);  // as a CSV field, for a comma or a semicolon
  bool key = false;
};

// Throws Error for an unknown name.
std::vector<Column> shape_named(std::string_view name);

}  // namespace rowdiff::generate
