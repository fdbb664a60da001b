#include "compare/checksum/checksum_forms.h"

#include "row/reading.h"

// An option that forgives never makes identical values differ, so most play no part in a value's form.
namespace rowdiff {
namespace {

using db::Spelling;

bool is_text(Kind kind) { return is_textual(kind) || kind == Kind::json; }

bool is_exact_number(Kind kind) { return is_numeric(target_of(kind)) && !is_float(kind); }

// Whether the wall clock that a side spells is the one that is compared.
bool clocks_agree(const SideTerms& own, const SideTerms& other) {
  const auto zone = [](const SideTerms& side) { return side.kind == Kind::instant ? Zone() : side.zone; };
  return own.kind == Kind::date || other.kind == Kind::date || zone(own) == zone(other);
}

// Of a typed column, such that text with the same bytes reads as its value.
std::optional<Spelling> against_text(const SideTerms& own, const SideTerms& text) {
  if (text.kind != Kind::text && text.kind != Kind::padded_text) {
    return std::nullopt;
  }
  if (is_exact_number(own.kind) && !text.decimal_comma) {
    return own.kind == Kind::decimal ? Spelling::with_scale : Spelling::usual;
  }
  const bool moment = target_of(own.kind) == Target::moment && !text.date_format && clocks_agree(own, text);
  return moment || own.kind == Kind::time || own.kind == Kind::uuid ? std::optional(Spelling::usual)
                                                                    : std::nullopt;
}

// Of one typed column against another.
std::optional<Spelling> against_type(const SideTerms& own, const SideTerms& other) {
  const auto are = [&](Kind one, Kind another) { return own.kind == one && other.kind == another; };
  if (own.kind == Kind::float64 && is_exact_number(other.kind)) {
    return Spelling::as_decimal;
  }
  if (are(Kind::uuid, Kind::binary)) {
    return Spelling::as_bytes;
  }
  if (target_of(own.kind) == Target::moment && target_of(other.kind) == Target::moment) {
    const bool day_meets_clock = own.kind == Kind::date && other.kind != Kind::date;
    return clocks_agree(own, other)
               ? std::optional(day_meets_clock ? Spelling::as_timestamp : Spelling::usual)
               : std::nullopt;
  }
  const bool alike =
      own.kind == other.kind || (is_float(own.kind) && is_float(other.kind)) ||
      are(Kind::binary, Kind::uuid) ||
      (is_exact_number(own.kind) && (is_exact_number(other.kind) || other.kind == Kind::float64));
  return alike ? std::optional(Spelling::usual) : std::nullopt;
}

std::optional<Spelling> value_spelling(const CellRule& rule, Side side) {
  const Terms& terms = rule.terms();
  const SideTerms& own = terms.of(side);
  const SideTerms& other = terms.of(opposite(side));
  if (is_text(own.kind)) {
    return !is_text(other.kind) || rule.same_bytes_are_equal() ? std::optional(Spelling::usual)
                                                               : std::nullopt;
  }
  // Read as text, 1.50 is not 1.5.
  if (terms.leniency.type && terms.leniency.type != target_of(own.kind)) {
    return std::nullopt;
  }
  return is_text(other.kind) ? against_text(own, other) : against_type(own, other);
}

}  // namespace

std::optional<ChecksumForm> value_form(const CellRule& rule) {
  const Terms& terms = rule.terms();
  const std::optional<Spelling> a = value_spelling(rule, Side::a);
  const std::optional<Spelling> b = value_spelling(rule, Side::b);
  if (!a || !b) {
    return std::nullopt;
  }
  return ChecksumForm{
      .spellings = {*a, *b},
      .sized = is_text(terms.a.kind) || is_text(terms.b.kind) || terms.either_is(Kind::binary)};
}

std::optional<KeyForm> key_form(const CellRule& rule) {
  const Terms& terms = rule.terms();
  const Leniency& leniency = terms.leniency;
  const auto loosely = [](Spelling spelling) {
    return KeyForm{.form = {.spellings = {spelling, spelling}, .sized = true}};
  };
  const KeyForm exactly{.form = value_form(rule).value(), .exact = true};
  if (!is_text(terms.a.kind) && !is_text(terms.b.kind)) {
    // Two doubles can be one key against a narrower type.
    const bool floats_merge =
        terms.a.kind != terms.b.kind && (is_float(terms.a.kind) || is_float(terms.b.kind));
    const bool empty_merges = leniency.empty_is_null && terms.either_is(Kind::binary);
    return floats_merge || empty_merges ? std::nullopt : std::optional(exactly);
  }
  if (leniency.trim || leniency.ignore_case || terms.either_is(Kind::json)) {
    return std::nullopt;
  }
  if (terms.either_is(Kind::uuid) || leniency.type == Target::uuid) {
    return loosely(Spelling::undashed);
  }
  // Text has many ways to spell a number or a time.
  if (!is_text(terms.a.kind) || !is_text(terms.b.kind) ||
      leniency.type.value_or(Target::text) != Target::text) {
    return std::nullopt;
  }
  const bool padding_merges = terms.either_is(Kind::padded_text) && !terms.both_are(Kind::padded_text);
  return padding_merges || leniency.empty_is_null ? loosely(Spelling::unpadded) : exactly;
}

}  // namespace rowdiff
