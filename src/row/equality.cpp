#include "row/equality.h"

#include "row/key_form.h"

namespace rowdiff {
namespace {

using Type = Value::Type;

Reading pair_reading(const Terms& terms, const Leniency& leniency, Side side, Tag own, Tag other,
                     bool guess) {
  Reading reading = reading_against(terms, leniency, side, own, other);
  if (guess && reading.target == Target::text && is_textual(reading.kind)) {
    reading.target = Target::any;
  }
  return reading;
}

std::int64_t sign_of(const Moment& time) { return time.negative ? -1 : 1; }

std::int64_t whole_seconds_between(const Moment& a, const Moment& b) {
  return (sign_of(b) * b.seconds) - (sign_of(a) * a.seconds);
}

// Whether `direction` times (b - a) is at most the tolerance.
bool numbers_within(const Number& a, const Number& b, std::int64_t direction, const Tolerance& tolerance) {
  const auto at_most = [&](const Number& unit, const Amount& amount, std::int64_t shift) {
    const std::int64_t weight = unit.negative ? amount.digits : -amount.digits;
    return sign_of_sum({{b, direction}, {a, -direction}, {unit, weight, amount.exponent + shift}}) <= 0;
  };
  return (tolerance.absolute && at_most(kOne, *tolerance.absolute, 0)) ||
         (tolerance.percent && (at_most(a, *tolerance.percent, -2) || at_most(b, *tolerance.percent, -2)));
}

bool times_within(const Moment& a, const Moment& b, std::int64_t direction, std::chrono::nanoseconds limit) {
  constexpr std::int64_t kPerSecond = 1'000'000'000;
  return sign_of_sum({{kOne, (direction * whole_seconds_between(a, b)) - (limit.count() / kPerSecond)},
                      {Number::fraction(b.fraction), direction * sign_of(b)},
                      {Number::fraction(a.fraction), -direction * sign_of(a)},
                      {kOne, -(limit.count() % kPerSecond), -9}}) <= 0;
}

bool is_tolerated(const Terms& terms, const ValuePair& values, const Cell& a, const Cell& b) {
  const Tolerance& tolerance = terms.tolerance;
  if (!tolerance.for_numbers() && !tolerance.time) {
    return false;
  }
  if (!values.both_are(Type::text) || terms.leniency.type) {
    return values.within(tolerance);
  }
  const bool untyped = terms.both_are(Kind::untyped);
  if (!untyped && !tolerance.numbers_named && !tolerance.times_named) {
    return false;
  }
  const ValuePair guessed(terms, terms.leniency, a, b, true);
  return (untyped || (guessed.a.is_time() ? tolerance.times_named : tolerance.numbers_named)) &&
         guessed.within(tolerance);
}

}  // namespace

ValuePair::ValuePair(const Terms& terms, const Leniency& leniency, const Cell& cell_a, const Cell& cell_b,
                     bool guess)
    : a(pair_reading(terms, leniency, Side::a, cell_a.tag, cell_b.tag, guess), cell_a),
      b(pair_reading(terms, leniency, Side::b, cell_b.tag, cell_a.tag, guess), cell_b),
      time_a(a.moment()),
      time_b(b.moment()) {
  if (both_are(Type::moment) && time_a.clock != Moment::Clock::day && time_b.clock != Moment::Clock::day &&
      (time_a.clock != time_b.clock || terms.a.zone != terms.b.zone)) {
    time_a = terms.a.zone.to_utc(time_a);
    time_b = terms.b.zone.to_utc(time_b);
  }
}

bool ValuePair::equal() const {
  if (a.type() != b.type()) {
    return false;
  }
  if (a.type() == Type::number) {
    return a.number() == b.number();
  }
  return a.is_time() ? time_a == time_b : a.type() == Type::null || a.bytes() == b.bytes();
}

bool ValuePair::measurable_numbers() const {
  return both_are(Type::number) && !a.is_boolean() && !b.is_boolean() && a.number().finite() &&
         b.number().finite();
}

bool ValuePair::measurable_times() const {
  return a.is_time() && a.type() == b.type() && time_a.regular() && time_b.regular();
}

double ValuePair::gap() const {
  if (!a.is_time()) {
    return approximate_sum({{b.number(), 1}, {a.number(), -1}});
  }
  return approximate_sum({{kOne, whole_seconds_between(time_a, time_b)},
                          {Number::fraction(time_b.fraction), sign_of(time_b)},
                          {Number::fraction(time_a.fraction), -sign_of(time_a)}});
}

bool ValuePair::within(const Tolerance& tolerance) const {
  if (measurable_numbers()) {
    return numbers_within(a.number(), b.number(), 1, tolerance) &&
           numbers_within(a.number(), b.number(), -1, tolerance);
  }
  return tolerance.time && measurable_times() && times_within(time_a, time_b, 1, *tolerance.time) &&
         times_within(time_a, time_b, -1, *tolerance.time);
}

Verdict judge(const Terms& terms, const Cell& a, const Cell& b) {
  const ValuePair values(terms, terms.leniency, a, b);
  if (values.equal()) {
    const bool strictly = terms.leniency == Leniency() || ValuePair(terms, {}, a, b).equal();
    return strictly ? Verdict::equal : Verdict::forgiven;
  }
  const bool blank_and_null =
      (a.tag == Tag::quoted_blank && b.null()) || (b.tag == Tag::quoted_blank && a.null());
  return (blank_and_null && terms.blank_matches_null) || is_tolerated(terms, values, a, b)
             ? Verdict::forgiven
             : Verdict::different;
}

char* write_key(const Terms& terms, Side side, const Cell& cell, char* to) {
  const Value value(key_reading(terms, side, cell.tag), cell);
  switch (value.type()) {
    case Type::null: break;
    case Type::number: return write_number(to, value.number());
    case Type::moment:
      return write_moment(to, key_zone(terms, side, value.moment().clock).to_utc(value.moment()));
    case Type::span: return write_span(to, value.moment());
    case Type::uuid: return std::ranges::copy(value.bytes(), write_lead(to, Lead::uuid)).out;
    case Type::json: return std::ranges::copy(value.bytes(), write_lead(to, Lead::json)).out;
    case Type::text: return write_bytes(to, Lead::text, value.bytes());
    case Type::binary: return write_bytes(to, Lead::binary, value.bytes());
  }
  return write_lead(to, Lead::null);
}

}  // namespace rowdiff
