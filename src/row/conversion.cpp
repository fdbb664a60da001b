#include "row/conversion.h"

#include <algorithm>

#include "base/words.h"
#include "row/hex.h"
#include "row/spelling.h"
#include "row/value.h"

namespace rowdiff {
namespace {

using Clock = Moment::Clock;
using Type = Value::Type;

// What the clocks of `zone` show at an instant. Of a time that they show twice, only the first has an answer.
std::optional<Moment> wall_clock(const Zone& zone, const Moment& instant) {
  for (const std::int64_t away : {-kSecondsPerDay, kSecondsPerDay}) {
    Moment wall = instant;
    wall.clock = Clock::wall;
    wall.seconds += away;
    wall.seconds = instant.seconds + (wall.seconds - zone.to_utc(wall).seconds);
    if (zone.to_utc(wall) == instant) {
      return wall;
    }
  }
  return std::nullopt;
}

// Half away from zero. The result points into `digits`.
Number rounded(const Number& number, std::int64_t decimals, std::string& digits) {
  const std::int64_t kept = std::min(number.point + decimals, number.size());
  digits = "0";  // takes a carry
  for (std::int64_t i = 0; i < kept; ++i) {
    digits += static_cast<char>('0' + number.digit(i));
  }
  if (number.digit(kept) >= 5) {
    digits.erase(digits.find_last_not_of('9') + 1);
    ++digits.back();
  }
  digits.erase(digits.find_last_not_of('0') + 1);
  Number result = Number::fraction(digits);
  result.point += digits.empty() ? 0 : number.point + 1;
  result.negative = number.negative && !digits.empty();
  return result;
}

// Whether a column of numeric affinity would make a number of it.
bool is_number_to_sqlite(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  const std::optional<Number> number = read_number(text.substr(0, text.find_last_not_of(kSpaces) + 1), true);
  return number && number->finite();
}

// Proposes cells, the most natural first. The rule alone decides whether one is equal.
class Search {
 public:
  Search(const CellRule& rule, Side from, const Cell& cell, Buffer& store,
         std::optional<std::int64_t> decimals)
      : rule_(rule),
        terms_(rule.terms()),
        from_(from),
        source_(terms_.of(from)),
        target_(terms_.of(opposite(from))),
        kind_(source_.kind_of(cell.tag)),
        cell_(cell),
        store_(store),
        decimals_(decimals) {}

  std::optional<Cell> run() {
    // A value is altered by an option only where it has no exact counterpart.
    Leniency lenient = terms_.leniency;
    lenient.ignore_case = false;
    const Leniency strict{.type = lenient.type};
    if (search(strict) || (lenient != strict && search(lenient))) {
      return found_;
    }
    return std::nullopt;
  }

 private:
  bool search(const Leniency& leniency) {
    if (target_.kind == Kind::dynamic) {
      return as_storage_class(leniency);
    }
    return is_textual(target_.kind) ? as_text(leniency) : as_kind(target_.kind, Tag::plain, leniency);
  }

  bool offer(Cell cell) {
    if (target_.kind == Kind::padded_text && !cell.null()) {
      cell = Cell::of(cell.text().substr(0, cell.text().find_last_not_of(' ') + 1));
    }
    const bool converts = target_.affinity == Affinity::numeric || target_.affinity == Affinity::real;
    if (target_.kind == Kind::dynamic && converts && cell.tag == Tag::plain &&
        is_number_to_sqlite(cell.text())) {
      return false;
    }
    found_ = cell;
    return (from_ == Side::a ? rule_.compare(cell_, cell) : rule_.compare(cell, cell_)) != Verdict::different;
  }

  bool as_storage_class(const Leniency& leniency) {
    const Affinity affinity = target_.affinity;
    if (kind_ == Kind::binary) {
      return offer(Cell::of(cell_.text(), Tag::blob)) || as_text(leniency);
    }
    if (affinity == Affinity::none && kind_ == Kind::untyped && cell_.text().starts_with("\\x") &&
        as_kind(Kind::binary, Tag::blob, leniency)) {
      return true;
    }
    const bool number =
        kind_ == Kind::boolean || kind_ == Kind::integer || kind_ == Kind::decimal || is_float(kind_);
    if (affinity == Affinity::text || (affinity == Affinity::none && !number)) {
      return as_text(leniency);
    }
    const bool stays_real = affinity == Affinity::real || (affinity == Affinity::none && is_float(kind_));
    return (!stays_real && as_kind(Kind::integer, Tag::integer, leniency)) ||
           as_kind(Kind::float64, Tag::real, leniency) || as_text(leniency);
  }

  bool as_text(const Leniency& leniency) {
    if (kind_ != Kind::binary && offer(Cell::of(cell_.text()))) {
      return true;
    }
    const Value value(reading_against(terms_, leniency, from_, cell_.tag, Tag::plain), cell_);
    restart();
    switch (value.type()) {
      case Type::null: return offer({});
      case Type::number:
        if (!append_number(value.number(), Kind::decimal)) {
          return false;
        }
        if (target_.decimal_comma) {
          std::replace(store_.data(), store_.end(), '.', ',');
        }
        break;
      case Type::moment:
        return append_time(value.moment(), Kind::timestamp) && offer(Cell::of(store_.view()));
      case Type::uuid: append_uuid(value.bytes(), store_); break;
      case Type::binary: append_binary(value.bytes(), store_); break;
      default: store_.append(value.bytes());
    }
    return offer(Cell::of(store_.view()));
  }

  bool as_kind(Kind kind, Tag tag, const Leniency& leniency) {
    // --type says how values compare. What the column takes is up to its own kind.
    Leniency natural = leniency;
    natural.type.reset();
    Reading reading = reading_against(terms_, natural, from_, cell_.tag, tag);
    reading.leading_zeros = reading.leading_zeros || leniency.type == Target::number;
    if (leniency.type == Target::boolean && reading.target == Target::number) {
      reading.target = Target::boolean;
    } else if (kind_ == Kind::other || (kind_ == Kind::json && kind != Kind::json)) {
      reading.target = target_of(kind);
    }
    const Value value(reading, cell_);
    if (value.type() == Type::null) {
      return tag == Tag::plain && offer({});
    }
    restart();
    return append_as(kind, value) && storable(tag) && offer(Cell::of(store_.view(), tag));
  }

  bool storable(Tag tag) const {
    std::int64_t whole = 0;
    return tag == Tag::integer ? parse_whole(store_.view(), whole)
                               : tag != Tag::real || store_.view() != "NaN";
  }

  bool append_as(Kind kind, const Value& value) {
    const Type type = value.type();
    switch (kind) {
      case Kind::boolean:
        store_.append(value.number() == kOne ? "true" : "false");
        return type == Type::number;
      case Kind::integer:
      case Kind::decimal:
      case Kind::float32:
      case Kind::float64: return type == Type::number && append_number(value.number(), kind);
      case Kind::binary: store_.append(value.bytes()); return type == Type::binary || type == Type::uuid;
      case Kind::time: append_span(rounded_time(value.moment()), store_); return type == Type::span;
      case Kind::uuid:
        if (type == Type::uuid) {
          append_uuid(value.bytes(), store_);
        }
        return type == Type::uuid;
      case Kind::json:
        if (kind_ == Kind::boolean) {
          store_.append(read_boolean(cell_.text()) == true ? "true" : "false");
        } else {
          store_.append(cell_.text());
        }
        return type == Type::json;
      default: return type == Type::moment && append_time(value.moment(), kind);
    }
  }

  bool append_number(const Number& number, Kind kind) {
    if (!number.finite()) {
      store_.append(number.rank == Number::Rank::minus_infinity ? "-" : "");
      store_.append(number.rank == Number::Rank::nan ? "NaN" : "Infinity");
      return kind != Kind::integer;
    }
    if (is_float(kind)) {
      return append_nearest_float(number, kind, store_);
    }
    const Number kept = decimals_ ? rounded(number, *decimals_, digits_) : number;
    return (kind != Kind::integer || kept.whole()) && append_plain(kept, store_);
  }

  bool append_time(const Moment& moment, Kind kind) {
    if (kind == Kind::date) {
      append_moment(moment, Clock::day, store_);
      return true;
    }
    const bool same_clock =
        kind == Kind::timestamp && moment.clock == Clock::wall && source_.zone == target_.zone;
    std::optional<Moment> moved = moment;
    if (moment.clock != Clock::day && !same_clock && moment.regular()) {
      moved = source_.zone.to_utc(moment);
      if (moved->regular() && kind == Kind::timestamp) {
        moved = wall_clock(target_.zone, *moved);
      }
    }
    if (!moved || moved->rank == Moment::Rank::skipped) {
      return false;
    }
    append_moment(rounded_time(*moved), kind == Kind::instant ? Clock::utc : Clock::wall, store_);
    return true;
  }

  Moment rounded_time(Moment time) {
    if (decimals_) {
      const Number part = rounded(Number::fraction(time.fraction), *decimals_, digits_);
      time.seconds += part == kOne ? 1 : 0;
      digits_ = part == kOne ? "" : std::string(-part.point, '0').append(part.head);
      time.fraction = digits_;
    }
    return time;
  }

  // Even an empty cell is to be padded.
  void restart() { store_.resize(0); }

  const CellRule& rule_;
  const Terms& terms_;
  Side from_;
  const SideTerms& source_;
  const SideTerms& target_;
  Kind kind_;  // of the cell
  const Cell& cell_;
  Buffer& store_;
  std::optional<std::int64_t> decimals_;
  std::string digits_;  // of what was rounded
  Cell found_;
};

}  // namespace

std::optional<Cell> counterpart(const CellRule& rule, Side from, const Cell& cell, Buffer& store,
                                std::optional<std::int64_t> decimals) {
  const Terms& terms = rule.terms();
  const bool alike = terms.a.kind == terms.b.kind && rule.same_bytes_are_equal() &&
                     (terms.a.kind != Kind::dynamic || terms.a.affinity == terms.b.affinity);
  if (cell.null() || (alike && !decimals)) {
    return cell;
  }
  return Search(rule, from, cell, store, decimals).run();
}

}  // namespace rowdiff
