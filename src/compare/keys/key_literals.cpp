#include "compare/keys/key_literals.h"

#include <fmt/core.h>

#include "row/conversion.h"
#include "row/side_rows.h"
#include "row/unicode.h"
#include "row/value.h"

namespace rowdiff {
namespace {

// A float pairs with its exact value and with its shortest decimal. For these numbers the two are one.
bool is_short_whole(const Value& value, Kind float_kind) {
  const Number& number = value.number();
  return value.type() == Value::Type::number && number.finite() && number.whole() &&
         number.point <= safe_digits(float_kind);
}

bool typed_is_only_spelling(const Reading& reading, const Value& value) {
  const Kind kind = reading.kind;
  const Kind against = reading.floats.against;
  if (kind == Kind::json) {
    return false;
  }
  if (kind == Kind::binary) {
    return reading.target != Target::text;
  }
  const bool finer_than_partner =
      (kind == Kind::decimal && is_float(against)) || (kind == Kind::float64 && against == Kind::float32);
  return reading.target == target_of(kind) && (!finer_than_partner || is_short_whole(value, against));
}

// In SQLite the same key may be stored as text, as a number or as a blob.
bool stored_is_only_spelling(const Terms& terms, Side side, const Cell& cell, const Value& value) {
  const SideTerms& own = terms.of(side);
  const Kind partner = terms.of(opposite(side)).kind;
  if (terms.leniency.type || own.decimal_comma || partner == Kind::other || partner == Kind::boolean ||
      partner == Kind::json) {
    return false;
  }
  if (value.type() == Value::Type::text) {
    return cell.tag == Tag::plain && !value.bytes().starts_with("\\x");
  }
  if (own.affinity != Affinity::numeric && own.affinity != Affinity::real) {
    return false;
  }
  return (cell.tag == Tag::integer && !is_float(partner)) ||
         (cell.tag == Tag::real && is_short_whole(value, partner));
}

}  // namespace

void ValueList::add(const ValueList& other) {
  literals.append(count > 0 && other.count > 0 ? "," : "").append(other.literals);
  count += other.count;
  null = null || other.null;
}

std::string ValueList::condition(std::string_view expression) const {
  if (count == 0) {
    return fmt::format("{} IS NULL", expression);
  }
  const std::string listed = fmt::format("{} IN ({})", expression, literals);
  return null ? fmt::format("({} OR {} IS NULL)", listed, expression) : listed;
}

KeyLiterals::KeyLiterals(const Pairing& pairing, std::size_t place, Side side, const db::Syntax& syntax,
                         const db::SqlColumn& column, Spellings spellings)
    : rule_(pairing.columns[place].rule),
      place_(place),
      side_(side),
      literal_(syntax, column),
      spellings_(spellings) {}

std::optional<ValueList> KeyLiterals::values_for(const KeySet::Key& key) {
  const Terms& terms = rule_.terms();
  const Kind kind = terms.of(side_).kind;
  const Reading plain = key_reading(terms, side_, Tag::plain);
  if (is_textual(kind) && (plain.trim || plain.fold)) {
    return std::nullopt;
  }
  const Cell* const own = key.cells.at(static_cast<std::size_t>(side_));
  const Side from = own != nullptr ? side_ : opposite(side_);
  const Cell& given = key.cells.at(static_cast<std::size_t>(from))[place_];

  if (Value(key_reading(terms, from, given.tag), given).type() == Value::Type::null) {
    return values_for_null();
  }

  ValueList values;
  const bool seen = spellings_ == Spellings::seen && !key.repeats;
  const std::optional<Cell> cell = own != nullptr ? given : converted(given);
  if (!cell) {
    // No value of these kinds pairs with it.
    const bool settled = !terms.leniency.type && plain.target == target_of(kind) &&
                         (kind == Kind::integer || kind == Kind::boolean || kind == Kind::uuid);
    return settled || (seen && !terms.leniency.type) ? std::optional(values) : std::nullopt;
  }
  // The text of an enum that this side lacks would be an error.
  const bool named_as_seen = seen && kind != Kind::json && (own != nullptr || kind != Kind::other);
  if (!named_as_seen && !is_only_spelling(*cell)) {
    return std::nullopt;
  }
  const Value value(key_reading(terms, side_, cell->tag), *cell);
  const bool listed = value.type() == Value::Type::text && is_textual(kind) && cell->tag == Tag::plain
                          ? add_text(value.bytes(), values)
                          : add(*cell, values);
  return listed ? std::optional(values) : std::nullopt;
}

std::optional<ValueList> KeyLiterals::values_for_null() {
  const Reading reading = key_reading(rule_.terms(), side_, Tag::plain);
  const Kind kind = reading.kind;
  ValueList values{.null = true};
  if (!reading.empty_is_null || (!is_textual(kind) && kind != Kind::binary)) {
    return values;
  }
  // SQLite, and text that is read as binary, have a second way to be empty.
  const bool text = (kind == Kind::text || kind == Kind::padded_text) && reading.target != Target::binary;
  return (text || kind == Kind::binary) && add_text("", values) ? std::optional(values) : std::nullopt;
}

std::optional<Cell> KeyLiterals::converted(const Cell& other) {
  const Side from = opposite(side_);
  const std::optional<Cell> cell = counterpart(rule_, from, other, store_);
  return cell && form_of(rule_, side_, *cell) == form_of(rule_, from, other) ? cell : std::nullopt;
}

// Whether every stored value that shares the cell's canonical form is equal to it in SQL, padding aside.
bool KeyLiterals::is_only_spelling(const Cell& cell) const {
  const Terms& terms = rule_.terms();
  const Reading reading = key_reading(terms, side_, cell.tag);
  const Value value(reading, cell);
  switch (terms.of(side_).kind) {
    case Kind::other: return false;
    case Kind::dynamic: return stored_is_only_spelling(terms, side_, cell, value);
    case Kind::text:
    case Kind::padded_text: return value.type() == Value::Type::text;
    default: return typed_is_only_spelling(reading, value);
  }
}

bool KeyLiterals::add(const Cell& cell, ValueList& values) {
  text_.clear();
  const db::Spelled spelled = literal_.append(cell, text_);
  if (spelled == db::Spelled::exactly) {
    values.add({.literals = std::string(text_.view()), .count = 1});
  }
  return spelled != db::Spelled::no_literal;
}

// Against a CHAR(n), text is the same key when it is padded to n.
bool KeyLiterals::add_text(std::string_view text, ValueList& values) {
  const std::size_t width = key_reading(rule_.terms(), side_, Tag::plain).padded_width;
  const std::size_t length = width == 0 ? 0 : count_characters(text);
  Buffer padded;
  padded.room(text.size());
  padded.append(text);
  if (!add(Cell::of(padded.view()), values)) {
    return false;
  }
  padded.append(std::string(width - std::min(length, width), ' '));
  return length >= width || add(Cell::of(padded.view()), values);
}

}  // namespace rowdiff
