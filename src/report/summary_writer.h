#pragma once

#include <string>
#include <string_view>

#include "rowdiff/summary.h"

namespace rowdiff {

// The summary for people, in whole lines.
std::string summary_in_words(const Summary& summary, bool colour);

std::string summary_as_json(const Summary& summary);
std::string failure_as_json(std::string_view message, double seconds);

}  // namespace rowdiff
