#pragma once

#include <string>

namespace rowdiff::test {

// A JSON summary without what it says of the way to the answer.
inline std::string without_costs(std::string summary) {
  for (const char* member :
       {"\"method\"", "\"fetched_a\"", "\"fetched_b\"", "\"spilled_bytes\"", "\"seconds\""}) {
    if (const std::size_t start = summary.find(member); start != std::string::npos) {
      summary.erase(start, summary.find_first_of(",}", start) - start);
    }
  }
  return summary;
}

}  // namespace rowdiff::test
