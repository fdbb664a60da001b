#pragma once

#include "base/buffer.h"
#include "row/reading.h"

namespace rowdiff {

// Reads t, true, y, yes, 1 and their opposites, in any case.
std::optional<bool> read_boolean(std::string_view text);

// What a cell means. It points into the cell and into itself, so it stays where it was made.
class Value {
 public:
  enum class Type : std::uint8_t { null, number, moment, span, uuid, json, text, binary };

  Value(const Reading& reading, const Cell& cell);
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value() = default;

  Type type() const { return type_; }
  bool is_time() const { return type_ == Type::moment || type_ == Type::span; }
  // A number that was a boolean, which no tolerance reaches.
  bool is_boolean() const { return boolean_; }
  const Number& number() const { return number_; }
  const Moment& moment() const { return moment_; }
  // Of a uuid, JSON, text or binary. They are padded if the cell is.
  std::string_view bytes() const { return bytes_; }

 private:
  bool read_as(Target target, const Reading& reading);
  bool read_as_number(const Reading& reading);
  bool read_as_boolean();
  bool read_as_stored(const Reading& reading);
  bool set_time(Type type, const std::optional<Moment>& moment);
  bool set_bytes(Type type, std::string_view bytes);
  void read_as_text(const Reading& reading);

  Type type_ = Type::null;
  bool boolean_ = false;
  Number number_;
  Moment moment_;
  std::string_view bytes_;
  Buffer store_;
  FloatDigits room_;  // left uninitialised: few values need it
};

}  // namespace rowdiff
