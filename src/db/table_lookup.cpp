#include "db/table_lookup.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "base/strings.h"
#include "base/words.h"

namespace rowdiff::db {
namespace {

// One way to read what the user wrote.
struct NameReading {
  std::string schema;
  std::string name;
};

std::string unquoted(const std::string& name) {
  for (const std::string_view marks : {"\"\"", "``", "[]"}) {
    if (name.size() > 2 && name.front() == marks[0] && name.back() == marks[1]) {
      return replaced(name.substr(1, name.size() - 2), std::string(2, marks[1]), marks.substr(1));
    }
  }
  return name;
}

std::vector<NameReading> readings(const std::string& table, const std::string& schema) {
  std::vector<NameReading> result{{.schema = schema, .name = table}};
  if (unquoted(table) != table) {
    result.push_back({.schema = schema, .name = unquoted(table)});
  }
  for (std::size_t dot = 0; (dot = table.find('.', dot + 1)) != std::string::npos;) {
    result.push_back({.schema = unquoted(table.substr(0, dot)), .name = unquoted(table.substr(dot + 1))});
  }
  return result;
}

// The lower, the better: a table that the name reaches before one in another schema, then exact spelling.
std::optional<int> rank(const NameReading& reading, const CatalogEntry& entry) {
  const TableEntry& table = entry.table;
  if (caseless(table.name) != caseless(reading.name) ||
      (!reading.schema.empty() && caseless(table.schema) != caseless(reading.schema))) {
    return std::nullopt;
  }
  const bool elsewhere = reading.schema.empty() && !entry.unqualified;
  if (elsewhere && entry.internal) {
    return std::nullopt;
  }
  const bool other_schema_case = !reading.schema.empty() && table.schema != reading.schema;
  return (elsewhere ? 4 : 0) + (table.name == reading.name ? 0 : 2) + (other_schema_case ? 1 : 0);
}

[[noreturn]] void throw_no_table(Dialect& dialect, const std::string& table, const std::string& schema) {
  const bool qualified = table.find('.') != std::string::npos;
  std::vector<std::string> names;
  for (const TableEntry& entry : list_tables(dialect, schema)) {
    names.push_back(qualified ? display_name(entry) : entry.name);
  }
  const std::string likely = nearest(table, names);
  const std::string known =
      names.empty() ? "this user sees no tables there" : "the tables are " + listed(names);
  throw Error(fmt::format("there is no table or view \"{}\"{}", table,
                          schema.empty() ? "" : " in schema \"" + schema + "\""),
              likely.empty() ? known : fmt::format("did you mean \"{}\"?", likely));
}

}  // namespace

std::string display_name(const TableEntry& table) {
  return table.schema.empty() ? table.name : table.schema + "." + table.name;
}

std::vector<TableEntry> list_tables(Dialect& dialect, const std::string& schema) {
  const std::vector<CatalogEntry> catalog = dialect.catalog(schema);
  const bool exact =
      std::ranges::any_of(catalog, [&](const CatalogEntry& entry) { return entry.table.schema == schema; });
  std::vector<TableEntry> tables;
  for (const CatalogEntry& entry : catalog) {
    const std::string& own = entry.table.schema;
    if (!entry.internal && (schema.empty() || (exact ? own == schema : caseless(own) == caseless(schema)))) {
      tables.push_back(entry.table);
    }
  }
  std::ranges::sort(tables, {}, [](const TableEntry& table) { return std::tie(table.schema, table.name); });
  return tables;
}

TableEntry look_up_table(Dialect& dialect, const std::string& table, const std::string& schema) {
  // A job may name each of thousands of tables, so the whole catalog is read only for an inexact name.
  for (const NameReading& reading : readings(table, schema)) {
    std::vector<CatalogEntry> exact = dialect.entries_named(reading.schema, reading.name);
    std::erase_if(exact, [&](const CatalogEntry& entry) { return rank(reading, entry) != 0; });
    if (exact.size() == 1) {
      return exact.front().table;
    }
    if (!exact.empty()) {
      break;
    }
  }
  std::vector<TableEntry> best;
  int best_rank = 0;
  for (const NameReading& reading : readings(table, schema)) {
    for (const CatalogEntry& entry : dialect.catalog(reading.schema)) {
      const std::optional<int> found = rank(reading, entry);
      if (found && (best.empty() || *found <= best_rank)) {
        best.resize(*found < best_rank ? 0 : best.size());
        best.push_back(entry.table);
        best_rank = *found;
      }
    }
    if (!best.empty() && best_rank == 0) {
      break;
    }
  }
  if (best.empty()) {
    throw_no_table(dialect, table, schema);
  }
  if (best.size() > 1) {
    std::vector<std::string> names(best.size());
    std::ranges::transform(best, names.begin(), display_name);
    std::ranges::sort(names);
    throw Error(fmt::format("\"{}\" could be any of {}", table, listed(names)),
                "write the one that you mean exactly");
  }
  return best.front();
}

}  // namespace rowdiff::db
