#pragma once

#include "job/result.h"
#include "report/html/html.h"

namespace rowdiff {

// Every check's result, those that need a look first. `linked` where it lies beside their reports.
// `footnote` may be empty.
Html index_page(const JobResult& job, bool linked, std::string_view footnote = {});

// The report of a check that failed, or whose table is on one side only.
Html page_without_rows(const CheckResult& check);

// Errors, then what did not pass, then the rest.
std::vector<const CheckResult*> by_urgency(const JobResult& job);

}  // namespace rowdiff
