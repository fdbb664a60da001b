#pragma once

#include "row/equality.h"
#include "row/finding.h"

namespace rowdiff {

// Looks for the reason why two cells differ. A remedy is recorded only once it has been tried on them.
// Each search returns `Reason::none` if it finds nothing.
class Examiner {
 public:
  Examiner(const Terms& terms, const Cell& a, const Cell& b)
      : terms_(terms), a_(a), b_(b), values_(terms, terms.leniency, a, b, !terms.leniency.type) {}

  Finding finding() &&;

 private:
  Reason against_null();
  Reason spacing_or_case();
  Reason spelling();
  Reason bits_in_base_two();
  Reason number_spelling();
  Reason number_format();
  Reason date_spelling();
  Reason truncation();
  Reason encoding();
  Reason other_spelling();
  Reason advice();

  // In gap_reasons.cpp.
  Reason rounding();
  Reason time_precision();
  Reason time_offset();
  void offer_tolerance(Remedy::Option option, double size);
  void offer_zones(Side side);

  // Records `remedy` if the cells are equal under `terms`, which has it applied.
  bool offer(const Terms& terms, Remedy remedy);
  bool offer(const Leniency& leniency) { return offer(with(terms_, leniency), {.leniency = leniency}); }
  // What it takes for text against text to be read as `target`.
  Leniency to_read_as(Target target) const;

  const Cell& cell(Side side) const { return side == Side::a ? a_ : b_; }
  const Value& value(Side side) const { return side == Side::a ? values_.a : values_.b; }
  Kind kind(Side side) const { return terms_.of(side).kind_of(cell(side).tag); }
  bool either_is(Kind wanted) const { return kind(Side::a) == wanted || kind(Side::b) == wanted; }

  const Terms& terms_;
  const Cell& a_;
  const Cell& b_;
  const ValuePair values_;
  Finding finding_;
};

}  // namespace rowdiff
