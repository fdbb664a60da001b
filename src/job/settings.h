#pragma once

#include <string>
#include <vector>

#include "compare/option_table.h"
#include "job/job.h"
#include "job/toml_text.h"

// The lines of a job file that stand for options, read by the table of options.
namespace rowdiff {

struct Setting {
  Entry entry;
  std::string name;                  // without its suffix
  std::string suffix;                // "", "-a" or "-b"
  const OptionSpec* spec = nullptr;  // null for `setup` and `teardown`
  std::vector<std::string> values;   // none for a flag that is false; paths are resolved and @FILE is read
  std::vector<std::string> files;    // that were read for it
  std::vector<VariableUse> variables;
};

using Settings = std::vector<Setting>;

// Throws Error for an unknown key or a bad value. `other_keys` are those that the caller takes itself, and
// `where` names the table. A source's table takes only what can be said of one side.
Setting read_setting(const Entry& entry, std::string_view where, std::vector<std::string> other_keys,
                     bool of_source = false);

// Each of `upper` replaces what `lower` says about the same thing on the same sides.
Settings overlaid(Settings lower, const Settings& upper);

}  // namespace rowdiff
