#pragma once

#include <string>

#include "cases/case_files.h"
#include "cases/modes.h"

// Both throw, saying what is wrong.
namespace rowdiff::test {

// Works on a copy of B.
void check_repair(Trial trial, const RepairCase& expected);

// For any comparison: there is a refusal, or a script that leaves no row different. It is run on a copy
// of B that `b_sql` makes.
void check_refusal_or_repair(Trial trial, const std::string& b_sql);

}  // namespace rowdiff::test
