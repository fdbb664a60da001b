#include "row/value.h"

#include "row/hex.h"
#include "row/json_form.h"
#include "row/unicode.h"

namespace rowdiff {
namespace {

std::string_view unpadded(std::string_view text, const Reading& reading) {
  const bool padded =
      text.ends_with(' ') && (reading.kind == Kind::padded_text ||
                              (reading.padded_width > 0 && text.size() >= reading.padded_width &&
                               count_characters(text) == reading.padded_width));
  return padded ? text.substr(0, text.find_last_not_of(' ') + 1) : text;
}

std::optional<Moment> moment_in(std::string_view text, const Reading& reading) {
  const DateFormat* const format = is_textual(reading.kind) ? reading.side.date_format.get() : nullptr;
  std::optional<Moment> moment = format != nullptr ? format->read(text) : read_moment(text);
  if (moment && reading.kind == Kind::instant) {
    moment->clock = Moment::Clock::utc;
  }
  return moment;
}

}  // namespace

std::optional<bool> read_boolean(std::string_view text) {
  if (text == "1" || is_word(text, "true") || is_word(text, "t") || is_word(text, "yes") ||
      is_word(text, "y")) {
    return true;
  }
  if (text == "0" || is_word(text, "false") || is_word(text, "f") || is_word(text, "no") ||
      is_word(text, "n")) {
    return false;
  }
  return std::nullopt;
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): see `room_`
Value::Value(const Reading& reading, const Cell& cell) : bytes_(unpadded(cell.text(), reading)) {
  if (reading.trim) {
    bytes_ = trimmed(bytes_);
  }
  if (cell.null() || (bytes_.empty() && reading.empty_is_null)) {
    return;
  }
  if (!read_as(reading.target, reading)) {
    read_as_text(reading);
  } else if (type_ == Type::binary && bytes_.empty() && reading.empty_binary_is_null) {
    type_ = Type::null;
  }
}

bool Value::read_as(Target target, const Reading& reading) {
  if (reading.kind == Kind::binary && target != Target::text) {
    return set_bytes(target == Target::uuid && bytes_.size() == kUuidSize ? Type::uuid : Type::binary,
                     bytes_);
  }
  switch (target) {
    case Target::text: return false;
    case Target::number: return read_as_number(reading);
    case Target::boolean: return read_as_boolean() || read_as(Target::ordinal, reading);
    case Target::moment: return set_time(Type::moment, moment_in(bytes_, reading));
    case Target::span: return set_time(Type::span, read_span(bytes_));
    case Target::uuid:
      return read_uuid(bytes_, room_.data()) && set_bytes(Type::uuid, {room_.data(), kUuidSize});
    case Target::json: {
      const std::optional<bool> truth = reading.kind == Kind::boolean ? read_boolean(bytes_) : std::nullopt;
      const std::string_view word = truth == true ? "true" : "false";
      return read_json(truth ? word : bytes_, store_) && set_bytes(Type::json, store_.view());
    }
    case Target::binary: return read_binary(bytes_, store_) && set_bytes(Type::binary, store_.view());
    case Target::any:
      // A format such as %Y%m%d claims text that is also a number.
      return (reading.side.date_format &&
              set_time(Type::moment, reading.side.date_format->read_formatted(bytes_))) ||
             read_as_number(reading) || read_as(Target::moment, reading) || read_as(Target::span, reading) ||
             read_as_boolean();
    case Target::ordinal: return is_plain_integer(bytes_) && read_as_number(reading);
    case Target::stored: return read_as_stored(reading);
  }
  return false;
}

bool Value::read_as_number(const Reading& reading) {
  const bool comma = reading.side.decimal_comma && is_textual(reading.kind);
  if (comma && !respell_number(bytes_, '.', ',', store_)) {
    return false;
  }
  const std::optional<Number> number = read_number(comma ? store_.view() : bytes_, reading.leading_zeros);
  if (number) {
    type_ = Type::number;
    number_ = settle_float(*number, reading.floats, room_);
  }
  return number.has_value();
}

bool Value::read_as_boolean() {
  const std::optional<bool> truth = read_boolean(bytes_);
  if (truth) {
    type_ = Type::number;
    boolean_ = true;
    number_ = *truth ? kOne : Number{};
  }
  return truth.has_value();
}

bool Value::read_as_stored(const Reading& reading) {
  // SQLite leaves these words as text in a column of numbers, so they have one form on both sides.
  if (bytes_ == "Infinity" || bytes_ == "-Infinity") {
    return read_as_number(reading);
  }
  if (reading.stored_numbers && read_as_number(reading) && number_.finite()) {
    return true;
  }
  return read_binary(bytes_, store_) &&
         (reading.stored_upper_hex || bytes_.find_first_of("ABCDEF") == std::string_view::npos) &&
         set_bytes(Type::binary, store_.view());
}

bool Value::set_time(Type type, const std::optional<Moment>& moment) {
  if (moment) {
    type_ = type;
    moment_ = *moment;
  }
  return moment.has_value();
}

bool Value::set_bytes(Type type, std::string_view bytes) {
  type_ = type;
  bytes_ = bytes;
  return true;
}

void Value::read_as_text(const Reading& reading) {
  type_ = Type::text;
  store_.clear();
  if (reading.kind == Kind::binary) {
    append_binary(bytes_, store_);
    bytes_ = store_.view();
  } else if (reading.fold) {
    append_folded(bytes_, store_);
    bytes_ = store_.view();
  }
}

}  // namespace rowdiff
