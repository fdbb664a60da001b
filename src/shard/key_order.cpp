#include "shard/key_order.h"

#include <algorithm>

#include "row/key_form.h"
#include "row/reading.h"
#include "row/side_rows.h"
#include "shard/boundary.h"

namespace rowdiff::shard {
namespace {

bool is_compared_with_its_like(const Terms& terms) {
  const auto is_plain = [](const SideTerms& side) {
    return !side.decimal_comma && !side.date_format && side.zone == Zone();
  };
  return terms.a.kind == terms.b.kind && terms.a.affinity == terms.b.affinity &&
         terms.leniency == Leniency() && !terms.blank_matches_null && is_plain(terms.a) && is_plain(terms.b);
}

bool takes_text_as_it_is(const Reading& reading) {
  return !reading.trim && !reading.fold && !reading.empty_is_null &&
         (reading.padded_width == 0 || reading.kind == Kind::padded_text);
}

}  // namespace

bool keeps_own_order(const ColumnPair& column, Side side) {
  const Terms& terms = column.rule.terms();
  if (is_compared_with_its_like(terms)) {
    return true;
  }
  const Reading reading = key_reading(terms, side, Tag::plain);
  const bool natural = reading.target == target_of(reading.kind);
  switch (reading.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::time:
    case Kind::instant:
    case Kind::uuid: return natural;
    case Kind::decimal: return natural && !is_float(reading.floats.against);
    case Kind::date:
    case Kind::timestamp:
      // Where clocks are put forward or back, a zone changes the order.
      return natural && key_zone(terms, side, Moment::Clock::wall) == Zone() &&
             key_zone(terms, side, Moment::Clock::day) == Zone();
    case Kind::binary:
      return (natural && !reading.empty_is_null) ||
             (reading.target == Target::uuid && column.column(side).declared == "binary(16)");
    case Kind::text:
    case Kind::padded_text: return natural && takes_text_as_it_is(reading);
    case Kind::untyped: return reading.target == Target::ordinal && takes_text_as_it_is(reading);
    default: return false;
  }
}

std::size_t shared_depth(const DumpSource& dump, const Pairing& pairing, Side side) {
  const std::vector<std::size_t> order = dump.sorted_by();
  std::size_t depth = 0;
  while (depth < std::min({order.size(), pairing.key_size, kDeepestBoundary}) &&
         order[depth] == pairing.columns[depth].index(side)) {
    ++depth;
  }
  return depth;
}

bool keeps_order_within_classes(const CellRule& rule, Side side) {
  const Terms& terms = rule.terms();
  const Reading text = key_reading(terms, side, Tag::plain);
  const Kind partner = terms.of(opposite(side)).kind;
  const Affinity affinity = terms.of(side).affinity;
  // Text that reads as a number is rare only where SQLite has made a number of nearly all such text.
  const bool text_stays_text =
      text.target == Target::text || (text.target == Target::stored && !text.stored_numbers) ||
      (text.target == Target::number && (affinity == Affinity::numeric || affinity == Affinity::real));
  return terms.leniency == Leniency() && !terms.of(side).decimal_comma && takes_text_as_it_is(text) &&
         text_stays_text && !is_float(partner);
}

bool in_own_class(const CellRule& rule, Side side, const Cell& cell) {
  const auto lead = static_cast<Lead>(form_of(rule, side, cell).front());
  if (rule.terms().of(side).kind != Kind::dynamic || cell.null()) {
    return lead != Lead::zero_date || cell.text().starts_with("0000-00-00");
  }
  switch (cell.tag) {
    case Tag::integer:
    case Tag::real: return lead >= Lead::minus_infinity && lead <= Lead::infinity;
    case Tag::blob: return lead == Lead::binary;
    default: return lead == Lead::text;
  }
}

}  // namespace rowdiff::shard
