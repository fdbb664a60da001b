#pragma once

#include <string>

#include "cases/case_files.h"
#include "cases/modes.h"

namespace rowdiff::test {

// Throws `otherwise` unless it holds.
void expect(bool holds, const std::string& otherwise);

// Runs the trial and returns its differences as JSONL. Throws, saying what is wrong, unless its status,
// differences, summary and messages are those of the case and it leaves no file behind.
std::string check_answer(const Trial& trial, const ComparisonCase& expected);

}  // namespace rowdiff::test
