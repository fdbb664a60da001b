#include "db/key_ranges.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "db/sql_text.h"

namespace rowdiff::db {
namespace {

// Of one column.
struct Stretch {
  const std::optional<std::string>* from = nullptr;
  bool includes_from = false;
  const std::optional<std::string>* to = nullptr;
};

class Conditions {
 public:
  explicit Conditions(std::span<const RangeColumn> columns) : columns_(columns) {}

  // For keys that agree with `end` before the column at `place`.
  void add(const RangeEnd& end, std::size_t place, const Stretch& stretch) {
    if (stretch.to != nullptr && !*stretch.to) {
      return;
    }
    std::string start;
    for (std::size_t i = 0; i < place; ++i) {
      start += (end[i] ? compared(i, "=", *end[i]) : columns_[i].is_null) + " AND ";
    }
    std::vector<std::string> limits;
    if (stretch.from != nullptr && *stretch.from) {
      limits.push_back(compared(place, stretch.includes_from ? ">=" : ">", **stretch.from));
    } else if (stretch.from == nullptr || stretch.includes_from) {
      // Also where no NULL is declared: a child table need not keep its parent's NOT NULL.
      all.push_back(start + columns_[place].is_null);
    }
    if (stretch.to != nullptr) {
      limits.push_back(compared(place, "<", **stretch.to));
    }
    all.push_back(start +
                  (limits.empty() ? columns_[place].expression + " IS NOT NULL" : joined(limits, " AND ")));
  }

  std::vector<std::string> all;

 private:
  std::string compared(std::size_t place, std::string_view sign, std::string_view literal) const {
    return fmt::format("{} {} {}", columns_[place].expression, sign, literal);
  }

  std::span<const RangeColumn> columns_;
};

std::optional<std::string> ordered_expression(const Syntax& syntax, const SqlColumn& column) {
  const auto when = [](bool holds, const std::string& expression) {
    return holds ? std::optional(expression) : std::nullopt;
  };
  const bool postgresql = syntax.engine == Engine::postgresql;
  const bool mariadb = syntax.engine == Engine::mariadb;
  const std::string& type = column.type;
  switch (column.column.kind) {
    case Kind::dynamic: return column.order;
    case Kind::text:
    case Kind::padded_text:
      return postgresql ? when(syntax.encoding == "UTF8" || syntax.encoding == "SQL_ASCII",
                               column.value + " COLLATE \"C\"")
                        : when(mariadb, column.order);
    case Kind::uuid: return when(postgresql, column.reference);
    case Kind::binary:
      return when(postgresql || (mariadb && (type.ends_with("binary") || type.ends_with("blob"))),
                  column.reference);
    case Kind::float32:
    case Kind::float64: return std::nullopt;
    default:
      // These four read a number in ways of their own.
      return when(column.index_order && type != "bit" && type != "year" && type != "oid" && type != "money",
                  column.reference);
  }
}

}  // namespace

std::optional<RangeColumn> range_column(const Syntax& syntax, const SqlColumn& column) {
  const std::optional<std::string> expression = ordered_expression(syntax, column);
  if (!expression) {
    return std::nullopt;
  }
  const bool mariadb = syntax.engine == Engine::mariadb;
  const bool as_bytes = mariadb && *expression != column.reference;
  // In MariaDB, IS NULL also holds for the zero date.
  return RangeColumn{.expression = *expression,
                     .is_null = column.reference + (mariadb ? " <=> NULL" : " IS NULL"),
                     .literal = {syntax, as_bytes ? SqlColumn{.column = {.kind = Kind::binary}} : column},
                     .uses_index = *expression == column.reference || syntax.engine == Engine::sqlite};
}

std::vector<std::string> range_conditions(std::span<const RangeColumn> columns, const RangeEnd& from,
                                          const RangeEnd& to, std::size_t shared) {
  if (!to.empty() && shared == to.size()) {
    return {};
  }
  Conditions conditions(columns);
  for (std::size_t size = from.size(); size > shared + 1; --size) {
    conditions.add(from, size - 1, {.from = &from[size - 1], .includes_from = size == from.size()});
  }
  conditions.add(from, shared,
                 {.from = shared < from.size() ? &from[shared] : nullptr,
                  .includes_from = shared + 1 == from.size(),
                  .to = to.empty() ? nullptr : &to[shared]});
  for (std::size_t place = shared + 1; place < to.size(); ++place) {
    conditions.add(to, place, {.to = &to[place]});
  }
  return std::move(conditions.all);
}

}  // namespace rowdiff::db
