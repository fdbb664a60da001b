#include "db/relation.h"

#include <algorithm>
#include <tuple>
#include "base/strings.h"

namespace rowdiff::db {

std::vector<Field> Scan::fields() const {
  std::vector<Field> result;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    result.push_back(relation.columns[i].field());
    result.back().wire = wanted[i] ? result.back().wire : Wire::absent;
  }
  return result;
}

std::vector<std::string> Scan::values() const {
  std::vector<std::string> result;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i]) {
      result.push_back(relation.columns[i].value);
    }
  }
  return result;
}

std::string Scan::where_clause() const {
  std::vector<std::string> conditions;
  for (const std::string& part : {relation.where, condition}) {
    if (!part.empty()) {
      conditions.push_back("(" + part + ")");
    }
  }
  return conditions.empty() ? "" : " WHERE " + joined(conditions, " AND ");
}

std::string Scan::clauses() const {
  std::vector<std::string> terms;
  terms.reserve(order.size());
  for (const std::size_t column : order) {
    terms.push_back(relation.columns[column].order);
  }
  return " FROM " + relation.from + where_clause() +
         (terms.empty() ? "" : " ORDER BY " + joined(terms, ", "));
}

Select Scan::select() const {
  Select result{.fields = fields(), .batch_bytes = batch_bytes};
  if (relation.verbatim.empty()) {
    result.sql = "SELECT " + joined(values(), ", ") + clauses();
    return result;
  }
  result.sql = where_clause().empty() && order.empty() ? relation.verbatim : "SELECT *" + clauses();
  for (Field& field : result.fields) {
    field.wire = field.wire == Wire::absent ? Wire::dropped : field.wire;
  }
  return result;
}

const UniqueKey* index_in_order(const Relation& relation, const std::vector<std::size_t>& columns) {
  if (columns.empty() ||
      !std::ranges::all_of(columns, [&](std::size_t i) { return relation.columns[i].index_order; })) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(relation.keys, [&](const UniqueKey& key) {
    return key.ordered && std::ranges::mismatch(columns, key.columns).in1 == columns.end();
  });
  return found == relation.keys.end() ? nullptr : &*found;
}

void assign_keys(Relation& relation, const std::vector<IndexPart>& parts) {
  std::string primary;
  for (auto part = parts.begin(); part != parts.end();) {
    UniqueKey key{.index = part->index};
    bool usable = true;
    for (; part != parts.end() && part->index == key.index; ++part) {
      const auto column = std::ranges::find(relation.columns, part->column,
                                            [](const SqlColumn& one) { return one.column.name; });
      usable = usable && column != relation.columns.end() && (part->primary || !column->nullable);
      key.columns.push_back(column - relation.columns.begin());
      key.ordered = key.ordered && part->ordered;
      primary = part->primary ? part->index : primary;
    }
    if (usable) {
      relation.keys.push_back(std::move(key));
    }
  }
  std::ranges::sort(relation.keys, {}, [&](const UniqueKey& key) {
    return std::tuple(key.index != primary, key.columns.size(), key.columns, !key.ordered);
  });
}

}  // namespace rowdiff::db
