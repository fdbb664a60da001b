#pragma once

#include "row/number.h"
#include "row/terms.h"

namespace rowdiff {

// Whether cells of this kind are text, which is read as whatever it is compared with.
constexpr bool is_textual(Kind kind) {
  return kind == Kind::untyped || kind == Kind::dynamic || kind == Kind::text || kind == Kind::padded_text ||
         kind == Kind::other;
}

constexpr bool is_numeric(Target target) { return target == Target::number || target == Target::boolean; }

// What a cell of this kind is read as by itself.
Target target_of(Kind kind);

// How one cell becomes a Value.
struct Reading {
  const SideTerms& side;
  Kind kind;  // the cell's own
  Target target;
  FloatContext floats;
  std::uint32_t padded_width = 0;  // of the other side's CHAR(n)
  bool trim = false;
  bool fold = false;
  bool empty_is_null = false;
  bool empty_binary_is_null = false;  // also where it is spelled \x
  bool leading_zeros = false;
  // Only for `Target::stored`: whether numbers are read, and hex digits in upper case.
  bool stored_numbers = false;
  bool stored_upper_hex = false;
};

// For a cell with the tag `own` that is compared with one that has the tag `other`.
Reading reading_against(const Terms& terms, const Leniency& leniency, Side side, Tag own, Tag other);

// For a key, which gets its form without a look at its partner.
Reading key_reading(const Terms& terms, Side side, Tag own);

// The zone in which a key's moment is taken to UTC.
Zone key_zone(const Terms& terms, Side side, Moment::Clock clock);

// Whether keys that share a form are always equal.
bool key_forms_decide(const Terms& terms);

}  // namespace rowdiff
