#pragma once

#include <string>
#include <vector>

#include "db/dialect.h"

namespace rowdiff::db {

// As `Database::tables` and `Database::find_table` promise.
std::vector<TableEntry> list_tables(Dialect& dialect, const std::string& schema);
TableEntry look_up_table(Dialect& dialect, const std::string& table, const std::string& schema);

// `schema.name`, or the name alone.
std::string display_name(const TableEntry& table);

}  // namespace rowdiff::db
