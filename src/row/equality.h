#pragma once

#include "row/cell_rule.h"
#include "row/value.h"

// The rules in full, for any two cells. CellRule puts quick ways in front of them.
namespace rowdiff {

// Two cells, read as they are compared.
struct ValuePair {
  // With `guess`, text against text is read as the number or time that it spells.
  ValuePair(const Terms& terms, const Leniency& leniency, const Cell& cell_a, const Cell& cell_b,
            bool guess = false);

  bool both_are(Value::Type type) const { return a.type() == type && b.type() == type; }
  bool equal() const;
  // Whether they are finite numbers, or regular times, so that there is a gap between them.
  bool measurable_numbers() const;
  bool measurable_times() const;
  // B minus A, to 15 digits; in seconds for times.
  double gap() const;
  bool within(const Tolerance& tolerance) const;

  Value a;
  Value b;
  // The two moments or spans, on one clock.
  Moment time_a;
  Moment time_b;
};

Verdict judge(const Terms& terms, const Cell& a, const Cell& b);

// Writes the canonical form; see `CellRule::encode`.
char* write_key(const Terms& terms, Side side, const Cell& cell, char* to);

}  // namespace rowdiff
