#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <optional>

#include "row/cell.h"
#include "row/date_format.h"
#include "row/schema.h"
#include "row/zone.h"

// All that decides how the cells of one pair of columns compare.
namespace rowdiff {

constexpr Side opposite(Side side) { return side == Side::a ? Side::b : Side::a; }

// What a cell is read as. One that does not read so stays text.
enum class Target : std::uint8_t {
  text,
  number,
  boolean,
  moment,
  span,
  uuid,
  json,
  binary,
  any,      // a number, moment, span or boolean, whichever fits
  ordinal,  // keys of two files: a plain integer
  stored,   // keys against SQLite: a number or binary
};

// The kinds of --type.
struct TypeName {
  std::string_view name;
  Target target;
};

inline constexpr std::array<TypeName, 6> kTypeNames = {{{"text", Target::text},
                                                        {"number", Target::number},
                                                        {"boolean", Target::boolean},
                                                        {"timestamp", Target::moment},
                                                        {"uuid", Target::uuid},
                                                        {"json", Target::json}}};

// What SQLite does to a value on its way into a column, which tells what a key can meet there.
enum class Affinity : std::uint8_t {
  none,
  text,     // numbers became text
  numeric,  // text that reads as a number became one
  real,     // the same, and integers became floats
};

// How an engine's own exports write a number.
enum class Notation : std::uint8_t { usual, bits, money };

struct SideTerms {
  Kind kind = Kind::untyped;
  Affinity affinity = Affinity::none;  // of a dynamic column
  Notation notation = Notation::usual;
  std::uint32_t width = 0;  // of padded text
  bool stores_empty_as_null = false;
  bool decimal_comma = false;
  Zone zone;
  std::shared_ptr<const DateFormat> date_format;

  // The kind of one cell. SQLite's text stays `dynamic`.
  Kind kind_of(Tag tag) const {
    switch (tag) {
      case Tag::integer: return Kind::integer;
      case Tag::real: return Kind::float64;
      case Tag::blob: return Kind::binary;
      default: return kind;
    }
  }
};

// `digits` times ten to the `exponent`.
struct Amount {
  static constexpr std::int64_t kMaxDigits = 14;

  std::int64_t digits = 0;
  std::int64_t exponent = 0;
};

struct Tolerance {
  std::optional<Amount> absolute;
  std::optional<Amount> percent;
  std::optional<std::chrono::nanoseconds> time;
  // The option named this column, so it reaches a database's text as well as a file's.
  bool numbers_named = false;
  bool times_named = false;

  bool for_numbers() const { return absolute || percent; }
};

// The options under which more cells count as equal.
struct Leniency {
  std::optional<Target> type;
  bool by_value = false;
  bool trim = false;
  bool ignore_case = false;
  bool empty_is_null = false;

  bool operator==(const Leniency&) const = default;
};

struct Terms {
  SideTerms a;
  SideTerms b;
  Leniency leniency;
  Tolerance tolerance;
  bool blank_matches_null = false;  // just one of two files quotes everything

  const SideTerms& of(Side side) const { return side == Side::a ? a : b; }
  SideTerms& of(Side side) { return side == Side::a ? a : b; }
  bool either_is(Kind kind) const { return a.kind == kind || b.kind == kind; }
  bool both_are(Kind kind) const { return a.kind == kind && b.kind == kind; }
};

}  // namespace rowdiff
