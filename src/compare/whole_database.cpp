#include "compare/whole_database.h"

#include <algorithm>

#include "base/words.h"

namespace rowdiff {

bool names_table(const std::vector<std::string>& patterns, const std::string& schema,
                 const std::string& name) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return matches_pattern(ascii_lower(pattern), ascii_lower(name)) ||
           matches_pattern(ascii_lower(pattern), ascii_lower(schema + '.' + name));
  });
}

std::vector<NamedTable> chosen_tables(const OpenSide& database, const Options& options) {
  std::vector<NamedTable> chosen;
  for (const TableEntry& table : database.database->tables(database.options.schema)) {
    if ((options.tables.empty() ? !table.view : names_table(options.tables, table.schema, table.name)) &&
        !names_table(options.exclude_tables, table.schema, table.name)) {
      chosen.push_back({.name = table.name, .table = table});
    }
  }
  const auto in_first_schema = [&](const NamedTable& one) {
    return one.table.schema == chosen.front().table.schema;
  };
  if (!std::ranges::all_of(chosen, in_first_schema)) {
    for (NamedTable& one : chosen) {
      one.name = one.table.schema + '.' + one.name;
    }
  }
  return chosen;
}

}  // namespace rowdiff
