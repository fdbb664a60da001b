#pragma once

#include <string>
#include <vector>

#include "compare/option_table.h"
#include "job/job_text.h"

// The comparisons that the page describes.
namespace rowdiff::ui {

// Whether the page may set the option. It names no output, since it must not write the user's files.
bool is_for_page(const OptionSpec& spec);

// Those options, for the page's forms.
std::string options_as_json();

// From {"passwords": [A, B], "checks": [{"name": NAME, "sources": [A, B], "options": [[NAME,
// VALUE]...]}...]}. There is at least one. Throws Error for a mistake.
std::vector<NamedOptions> parse_checks(const std::string& body);

// With `~/` spelled out, as a shell would.
std::string with_home(const std::string& path);

}  // namespace rowdiff::ui
