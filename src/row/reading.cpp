#include "row/reading.h"

#include <limits>

#include "row/key_form.h"

namespace rowdiff {
namespace {

Target forced_target(Kind own, Target type) {
  const Target natural = target_of(own);
  if (own == Kind::binary) {
    return type == Target::text || type == Target::uuid ? type : natural;
  }
  return is_numeric(natural) && is_numeric(type) ? natural : type;
}

Target target_between(Kind own, Kind other, const Leniency& leniency) {
  if (leniency.type) {
    return forced_target(own, *leniency.type);
  }
  if (own == Kind::binary) {
    return other == Kind::uuid ? Target::uuid : Target::binary;
  }
  if ((own == Kind::other && other != Kind::binary) || other == Kind::other) {
    return Target::text;
  }
  if (!is_textual(own)) {
    return other == Kind::json && is_numeric(target_of(own)) ? Target::json : target_of(own);
  }
  return leniency.by_value && own == Kind::untyped && other == Kind::untyped ? Target::any : target_of(other);
}

Reading reading_between(const Terms& terms, const Leniency& leniency, Side side, Kind own, Kind other) {
  const SideTerms& partner = terms.of(opposite(side));
  const bool textual = is_textual(own);
  const auto is_whole = [](Kind kind) { return kind == Kind::integer || kind == Kind::boolean; };
  return {
      .side = terms.of(side),
      .kind = own,
      .target = target_between(own, other, leniency),
      .floats = {.origin = own,
                 .against = other,
                 .integer_digits = is_whole(own) || is_whole(other) ? std::numeric_limits<int>::max() : 0},
      .padded_width = textual && other == Kind::padded_text ? partner.width : 0,
      .trim = leniency.trim && textual,
      .fold = leniency.ignore_case,
      .empty_is_null = leniency.empty_is_null || (own == Kind::untyped && !is_textual(partner.kind)),
      .empty_binary_is_null = leniency.empty_is_null,
      .leading_zeros = !textual || leniency.type == Target::number,
  };
}

bool either_has(const Terms& terms, Affinity affinity) {
  const auto has = [&](const SideTerms& side) {
    return side.kind == Kind::dynamic && side.affinity == affinity;
  };
  return has(terms.a) || has(terms.b);
}

bool converts_text(const SideTerms& side) {
  return side.kind == Kind::dynamic &&
         (side.affinity == Affinity::numeric || side.affinity == Affinity::real);
}

bool may_store_numbers(const Terms& terms) {
  return converts_text(terms.a) || converts_text(terms.b) || either_has(terms, Affinity::none);
}

// SQLite against text or SQLite: a key cannot know whether its partner is text, a number or a blob.
bool meets_any_class(const Terms& terms) {
  return terms.either_is(Kind::dynamic) && is_textual(terms.a.kind) && is_textual(terms.b.kind) &&
         !terms.either_is(Kind::other);
}

// Text on both sides may read as numbers. It then takes the form of the number, although 1.5 and 1.50 are
// different texts.
bool text_shares_forms(const Terms& terms) {
  return meets_any_class(terms) && may_store_numbers(terms) &&
         ((!converts_text(terms.a) && !converts_text(terms.b)) || terms.leniency.trim ||
          terms.a.decimal_comma || terms.b.decimal_comma);
}

}  // namespace

Target target_of(Kind kind) {
  switch (kind) {
    case Kind::boolean: return Target::boolean;
    case Kind::integer:
    case Kind::decimal:
    case Kind::float32:
    case Kind::float64: return Target::number;
    case Kind::binary: return Target::binary;
    case Kind::date:
    case Kind::timestamp:
    case Kind::instant: return Target::moment;
    case Kind::time: return Target::span;
    case Kind::uuid: return Target::uuid;
    case Kind::json: return Target::json;
    default: return Target::text;
  }
}

Reading reading_against(const Terms& terms, const Leniency& leniency, Side side, Tag own, Tag other) {
  return reading_between(terms, leniency, side, terms.of(side).kind_of(own),
                         terms.of(opposite(side)).kind_of(other));
}

Reading key_reading(const Terms& terms, Side side, Tag own) {
  const SideTerms& partner = terms.of(opposite(side));
  Reading reading = reading_between(terms, terms.leniency, side, terms.of(side).kind_of(own), partner.kind);
  reading.empty_is_null = reading.empty_is_null || terms.blank_matches_null;
  if (terms.both_are(Kind::untyped) && reading.target == Target::text && !terms.leniency.type) {
    reading.target = Target::ordinal;
  }
  if (may_store_numbers(terms)) {
    if (is_textual(partner.kind) && (partner.kind == Kind::dynamic || is_textual(reading.kind))) {
      reading.floats.against = Kind::float64;
    }
    if (either_has(terms, Affinity::numeric) || either_has(terms, Affinity::none)) {
      reading.floats.integer_digits = std::max(reading.floats.integer_digits, kMaxWholeDigits);
    }
  }
  if (meets_any_class(terms) && !terms.leniency.type) {
    if (!may_store_numbers(terms)) {
      reading.target = Target::text;
    } else if (is_textual(reading.kind)) {
      reading.target = Target::stored;
      reading.stored_upper_hex = text_shares_forms(terms);
      reading.stored_numbers = reading.stored_upper_hex || !converts_text(reading.side);
    }
  }
  return reading;
}

Zone key_zone(const Terms& terms, Side side, Moment::Clock clock) {
  if (terms.either_is(Kind::date) || (terms.both_are(Kind::timestamp) && terms.a.zone == terms.b.zone)) {
    return {};
  }
  if (clock != Moment::Clock::day) {
    return terms.of(side).zone;
  }
  // A day goes where its partner's midnight goes.
  const SideTerms& partner = terms.of(opposite(side));
  const bool shared = !terms.either_is(Kind::instant) && terms.a.zone == terms.b.zone;
  return partner.kind == Kind::timestamp || shared ? partner.zone : Zone();
}

bool key_forms_decide(const Terms& terms) {
  // Among text, days and instants can meet at one form once a zone moves either.
  const bool reads_moments =
      terms.leniency.type == Target::moment || (terms.leniency.by_value && terms.both_are(Kind::untyped));
  const bool moved = reads_moments && (terms.a.zone != Zone() || terms.b.zone != Zone());
  const bool text_meets_decimal = either_has(terms, Affinity::none) && terms.either_is(Kind::decimal);
  const bool blanks = terms.blank_matches_null && !terms.leniency.empty_is_null;
  return !blanks && !text_shares_forms(terms) && !moved && !text_meets_decimal;
}

}  // namespace rowdiff
