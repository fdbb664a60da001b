#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compare/option_table.h"

// What jobs need to know about options. It follows from the table, so a new option needs nothing here.
namespace rowdiff {

// Those of `rowdiff A B`.
std::vector<const OptionSpec*> comparison_options();

// `name` may end in -a or -b. Null if a comparison has no such option.
const OptionSpec* comparison_option(std::string_view name);

bool is_for_command_line_only(std::string_view name);

// A file that the comparison writes.
inline bool names_output(std::string_view name) {
  return name == "output" || name == "summary" || name == "write-job";
}
inline bool takes_sql(const OptionSpec& spec) { return spec.value_name == "SQL"; }
inline bool takes_path(const OptionSpec& spec) {
  return spec.value_name == "FILE" || spec.value_name == "DIR";
}

// Throws Error for the bad values that a comparison would notice only when its sides are open.
void check_values(const Options& options);

// The files and folders that a comparison reads.
std::vector<std::string> inputs_of(const Options& options);

// The source with its path, if it has one, passed through `change`.
std::string with_path(const std::string& source,
                      const std::function<std::string(const std::string&)>& change);

}  // namespace rowdiff
