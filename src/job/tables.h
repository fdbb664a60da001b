#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compare/open_side.h"

// Whole databases and folders.
namespace rowdiff {

// A table of a database, or a file of a folder.
struct Member {
  TableEntry table;  // for a file, the name that it pairs by
  std::string path;  // empty in a database
};

struct TablePair {
  std::string name;                            // A's if it has the table; valid UTF-8
  std::array<std::optional<Member>, 2> sides;  // at least one
  bool chosen = true;                          // by --tables and --exclude-tables
};

// Whether a file of this name counts as a table of its folder.
bool names_table_file(const std::string& path);

// Whether each side is a folder, or a database with no table or query.
bool compares_all_tables(const Options& options);

// Each throws Error for an option that does not suit such a comparison.
void check_for_all_tables(const Options& options);
void check_for_one_table(const Options& options);

// Every table of either side, paired by name as columns are. Throws Error if none is chosen.
std::vector<TablePair> pair_tables(const Options& options, const Databases& databases, Observer& observer);

// In words, the paired columns whose declared types differ, and the keys if they do.
std::vector<std::string> schema_differences(const Source& a, const Source& b);

}  // namespace rowdiff
