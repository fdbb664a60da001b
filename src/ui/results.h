#pragma once

#include <string>

#include "job/result.h"

// Results as the page shows them, in JSON. The markup is that of the reports.
namespace rowdiff::ui {

std::string overview_json(const JobResult& job);

// `report` is the path of the check's HTML report. Its sample of rows is left out, for the page to fill in.
std::string result_json(const CheckResult& check, const std::string& report);

}  // namespace rowdiff::ui
