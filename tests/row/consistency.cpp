#include "row/consistency.h"

#include "row/equality.h"

namespace rowdiff {

Subject::Subject(const CellRule& rule, Side side, std::string_view spelled)
    : cell(spelled),
      text(spelled),
      form(form_of(rule, side, cell)),
      general_form(rule.max_encoded_size(spelled.size()) + Buffer::kPadding, '\0') {
  const char* const end = write_key(rule.terms(), side, cell.cell(), general_form.data());
  general_form.resize(static_cast<std::size_t>(end - general_form.data()));
}

CellRule with_sides_swapped(const CellRule& rule) {
  Terms terms = rule.terms();
  std::swap(terms.a, terms.b);
  return CellRule(terms);
}

std::string_view fault_in(const CellRule& rule, const CellRule& swapped, const Subject& a, const Subject& b) {
  if (a.form != a.general_form || b.form != b.general_form) {
    return "a lane gives another form than the general rules";
  }
  const Verdict verdict = rule.compare(a.cell.cell(), b.cell.cell());
  if (verdict != judge(rule.terms(), a.cell.cell(), b.cell.cell())) {
    return "a lane disagrees with the general rules";
  }
  if (verdict != swapped.compare(b.cell.cell(), a.cell.cell())) {
    return "the sides cannot be swapped";
  }
  if (rule.same_bytes_are_equal() && a.cell.cell().same_bytes(b.cell.cell()) && verdict != Verdict::equal) {
    return "the same bytes are not equal";
  }
  if (a.form == b.form) {
    return verdict == Verdict::different && rule.form_decides_pairing() ? "unequal values share a key" : "";
  }
  return a.form.starts_with(b.form) || b.form.starts_with(a.form) ? "one form starts the other" : "";
}

}  // namespace rowdiff
