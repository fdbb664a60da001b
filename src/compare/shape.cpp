#include "compare/shape.h"

#include <algorithm>
#include <tuple>

#include "db/table_lookup.h"

namespace rowdiff {

bool Shape::operator==(const Shape& other) const {
  const auto of_column = [](const Column& column) {
    return std::tie(column.name, column.kind, column.declared, column.width);
  };
  const auto rest = [](const Shape& shape) {
    return std::tie(shape.table, shape.schema.key, shape.quotes_everything, shape.empty_is_null,
                    shape.header_looks_like_data);
  };
  return std::ranges::equal(schema.columns, other.schema.columns, {}, of_column, of_column) &&
         rest(*this) == rest(other);
}

Shape shape_of(const OpenSide& side) {
  const SourceTraits& traits = side.source->traits();
  return {.table = side.table ? db::display_name(*side.table) : "",
          .schema = side.source->schema(),
          .quotes_everything = traits.quotes_everything,
          .empty_is_null = traits.empty_is_null,
          .header_looks_like_data = traits.header_looks_like_data};
}

}  // namespace rowdiff
