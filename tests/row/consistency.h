#pragma once

#include <string>
#include <string_view>

#include "row/column.h"

// What has to hold for any two cells under any rule.
namespace rowdiff {

// A cell of one side, with its canonical form.
struct Subject {
  Subject(const CellRule& rule, Side side, std::string_view spelled);

  TestCell cell;
  std::string text;
  std::string form;
  std::string general_form;  // without the rule's quick ways
};

CellRule with_sides_swapped(const CellRule& rule);

// Empty if all is well.
std::string_view fault_in(const CellRule& rule, const CellRule& swapped, const Subject& a, const Subject& b);

}  // namespace rowdiff
