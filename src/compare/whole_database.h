#pragma once

#include <string>
#include <vector>

#include "compare/open_side.h"

namespace rowdiff {

struct NamedTable {
  std::string name;  // with its schema only where the tables lie in several
  TableEntry table;
};

// Whether a pattern of --tables or --exclude-tables matches a table, under its name or with its schema.
bool names_table(const std::vector<std::string>& patterns, const std::string& schema,
                 const std::string& name);

// The tables of a database that the options choose. Views count only where --tables names them.
std::vector<NamedTable> chosen_tables(const OpenSide& database, const Options& options);

}  // namespace rowdiff
