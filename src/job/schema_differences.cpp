#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "compare/pair_columns.h"
#include "job/tables.h"
#include "sort/dump_source.h"

namespace rowdiff {
namespace {

// The scheme of its URL, where that tells the engine.
std::string engine_of(const Source& source) {
  const auto* const dump = dynamic_cast<const DumpSource*>(&source);
  const std::string& name = dump != nullptr ? dump->header().origin : source.traits().name;
  return name.starts_with("odbc:") ? "" : name.substr(0, name.find(':'));
}

// "(10,2)" of numeric(10, 2).
std::string size_of(const Column& column) {
  const std::size_t open = std::min(column.declared.find('('), column.declared.size());
  std::string size = column.declared.substr(open, column.declared.find(')') + 1 - open);
  std::erase(size, ' ');
  return size;
}

// Engines have their own words for the same type, so between two only the kind and the size count.
bool types_differ(const Column& a, const Column& b, bool same_engine) {
  if (a.kind == Kind::untyped || b.kind == Kind::untyped) {
    return false;
  }
  if (same_engine) {
    return loose_name(a.declared) != loose_name(b.declared);
  }
  const bool sized = a.kind == Kind::decimal || a.kind == Kind::text || a.kind == Kind::padded_text;
  return a.kind != Kind::dynamic && b.kind != Kind::dynamic &&
         (a.kind != b.kind || (sized && size_of(a) != size_of(b)));
}

std::string type_of(const Column& column) { return column.declared.empty() ? "untyped" : column.declared; }

std::string key_of(const Schema& schema) {
  std::vector<std::string> names;
  std::ranges::transform(schema.key, std::back_inserter(names),
                         [&](std::size_t i) { return schema.columns[i].name; });
  return names.empty() ? "none" : listed(names);
}

}  // namespace

std::vector<std::string> schema_differences(const Source& a, const Source& b) {
  const Schema& schema_a = a.schema();
  const Schema& schema_b = b.schema();
  const bool same_engine = !engine_of(a).empty() && engine_of(a) == engine_of(b);
  Partners partners;
  pair_names(schema_a.names(), schema_b.names(), false, partners);
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < partners.size(); ++i) {
    const Column& column = schema_a.columns[i];
    if (const auto partner = partners[i];
        partner && types_differ(column, schema_b.columns[*partner], same_engine)) {
      lines.push_back(fmt::format("type of {}: {} in A, {} in B", column.name, type_of(column),
                                  type_of(schema_b.columns[*partner])));
    }
  }
  // A file declares no key.
  const bool declared =
      schema_a.columns.front().kind != Kind::untyped && schema_b.columns.front().kind != Kind::untyped;
  if (declared && !std::ranges::equal(schema_a.key, schema_b.key, [&](std::size_t in_a, std::size_t in_b) {
        return partners[in_a] == in_b;
      })) {
    lines.push_back(fmt::format("key: {} in A; {} in B", key_of(schema_a), key_of(schema_b)));
  }
  return lines;
}

}  // namespace rowdiff
