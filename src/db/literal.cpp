#include "db/literal.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>

#include "base/words.h"
#include "db/literal_forms.h"
#include "db/sql_text.h"
#include "row/hex.h"
#include "row/json_form.h"
#include "row/spelling.h"
#include "row/unicode.h"
#include "row/value.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kLongestFloat = 48;

Spelled if_of_type(bool holds) { return holds ? Spelled::exactly : Spelled::not_of_type; }

Repertoire repertoire_of(std::string_view charset) {
  constexpr std::array<std::pair<std::string_view, Repertoire>, 14> kKnown{{
      {"", Repertoire::unicode},
      {"UTF8", Repertoire::unicode},
      {"SQL_ASCII", Repertoire::bytes},
      {"LATIN1", Repertoire::latin_1},
      {"WIN1252", Repertoire::windows_1252},
      {"utf8mb4", Repertoire::unicode},
      {"utf16", Repertoire::unicode},
      {"utf16le", Repertoire::unicode},
      {"utf32", Repertoire::unicode},
      {"utf8mb3", Repertoire::basic_plane},
      {"utf8", Repertoire::basic_plane},
      {"ucs2", Repertoire::basic_plane},
      {"latin1", Repertoire::windows_1252},
      {"ascii", Repertoire::ascii},
  }};
  const auto* const found = std::ranges::find(kKnown, charset, &decltype(kKnown)::value_type::first);
  return found == kKnown.end() ? Repertoire::unknown : found->second;
}

bool holds(Repertoire repertoire, std::int32_t code) {
  // The bytes 80 to 9f. Those without a character stand for themselves.
  constexpr std::u16string_view kWindowsOwn = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
  switch (repertoire) {
    case Repertoire::basic_plane: return code <= 0xffff;
    case Repertoire::latin_1: return code <= 0xff;
    case Repertoire::ascii: return code < 0x80;
    case Repertoire::windows_1252:
      return code < 0x80 || (code >= 0xa0 && code <= 0xff) || std::ranges::count(kWindowsOwn, code) != 0;
    default: return true;
  }
}

bool holds(Repertoire repertoire, std::string_view text) {
  while (repertoire != Repertoire::bytes && !text.empty()) {
    const Character character = first_character(text);
    if (character.code < 0 || !holds(repertoire, character.code)) {
      return false;
    }
    text.remove_prefix(character.size);
  }
  return true;
}

// Whether it is printable ASCII that needs no escape in any engine.
bool is_simple(std::string_view text) {
  unsigned special = 0;
  for (const char c : text) {
    special |= static_cast<unsigned>(static_cast<signed char>(c) < ' ') | static_cast<unsigned>(c == '\\');
  }
  return special == 0;
}

// Empty if the value is not a time of this kind, or the engine's type does not reach it.
std::optional<Moment> time_in(std::string_view text, Kind kind, Engine engine) {
  constexpr std::int64_t kYearOne = -62'135'596'800;
  constexpr std::int64_t kYear10000 = 253'402'300'800;
  constexpr std::int64_t kJulianDayZero = -210'866'803'200;
  constexpr std::int64_t kYear294277 = 9'224'318'016'000;
  constexpr std::int64_t kYear5874898 = 185'331'706'992'000;
  constexpr std::int64_t kMariadbHours = 839;
  const bool postgresql = engine == Engine::postgresql;
  const std::optional<Moment> time = kind == Kind::time ? read_span(text) : read_moment(text);
  if (!time || (kind == Kind::date && (time->seconds % kSecondsPerDay != 0 || !time->fraction.empty()))) {
    return std::nullopt;
  }
  if (!postgresql && engine != Engine::mariadb) {
    return time;
  }
  bool reached = false;
  if (kind == Kind::time) {
    reached = postgresql
                  ? !time->negative && time->seconds + (time->fraction.empty() ? 0 : 1) <= kSecondsPerDay
                  : time->seconds < kMariadbHours * 3600;
  } else if (!time->regular()) {
    reached = (time->rank == Moment::Rank::zero_date) != postgresql;
  } else if (postgresql) {
    reached =
        time->seconds >= kJulianDayZero && time->seconds < (kind == Kind::date ? kYear5874898 : kYear294277);
  } else {
    reached = time->seconds >= kYearOne && time->seconds < kYear10000;
  }
  return reached && std::ssize(time->fraction) <= kMostSecondDecimals ? time : std::nullopt;
}

}  // namespace

ColumnLiteral::ColumnLiteral(const Syntax& syntax, const SqlColumn& column)
    : engine_(syntax.engine), kind_(column.column.kind), wide_(column.wire == Wire::wide) {
  if (engine_ == Engine::postgresql) {
    repertoire_ = repertoire_of(syntax.encoding);
    money_ = column.type == "money";
    bit_string_ = column.type == "bit";
    if (bit_string_ && column.sized_type.starts_with("bit(")) {
      bits_ = count_in(column.sized_type.substr(4, column.sized_type.size() - 5)).value_or(0);
    }
  } else if (engine_ == Engine::mariadb) {
    const std::string charset = column.collation.substr(0, column.collation.find('_'));
    repertoire_ = repertoire_of(charset);
    if (repertoire_ == Repertoire::unknown) {
      conversion_ = fmt::format(" USING {}) COLLATE `{}`", charset, column.collation);
    }
  } else {
    repertoire_ = Repertoire::bytes;
  }
}

Spelled ColumnLiteral::append(const Cell& cell, Buffer& out) const {
  const std::size_t start = out.size();
  const Spelled result = append_value(cell, out);
  if (result != Spelled::exactly) {
    out.resize(start);
  }
  return result;
}

Spelled ColumnLiteral::append_value(const Cell& cell, Buffer& out) const {
  const std::string_view text = cell.text();
  if (cell.null()) {
    out.append("NULL");
    return Spelled::exactly;
  }
  switch (kind_ == Kind::dynamic ? SideTerms{.kind = kind_}.kind_of(cell.tag) : kind_) {
    case Kind::boolean: {
      const std::optional<bool> truth = read_boolean(text);
      out.append(truth == true ? "TRUE" : "FALSE");
      return truth && engine_ != Engine::postgresql ? Spelled::no_literal : if_of_type(truth.has_value());
    }
    case Kind::integer:
    case Kind::decimal: return append_exact_number(text, out);
    case Kind::float32:
    case Kind::float64: return append_float(text, out);
    case Kind::binary: return append_bytes(text, out);
    case Kind::date:
    case Kind::time:
    case Kind::timestamp:
    case Kind::instant: return append_time(text, out);
    case Kind::uuid: {
      std::array<char, kUuidSize> bytes{};
      const bool read = read_uuid(text, bytes.data());
      out.push_back('\'');
      append_uuid({bytes.data(), bytes.size()}, out);
      out.push_back('\'');
      return if_of_type(read);
    }
    case Kind::json: {
      // Elsewhere JSON is text, which the server checks by rules of its own.
      Buffer form;
      return engine_ == Engine::postgresql && !read_json(text, form) ? Spelled::no_literal
                                                                     : append_text(text, out);
    }
    default: return append_text(text, out);
  }
}

Spelled ColumnLiteral::append_text(std::string_view text, Buffer& out) const {
  if (is_simple(text)) {
    append_quoted(text, out);
    return Spelled::exactly;
  }
  if (!holds(repertoire_, text)) {
    return Spelled::not_of_type;
  }
  switch (engine_) {
    case Engine::postgresql:
      append_postgresql_text(text, out);
      return if_of_type(text.find('\0') == std::string_view::npos);
    case Engine::mariadb:
      // A literal that the column's character set lacks would make the comparison an error.
      out.append(conversion_.empty() ? "" : "CONVERT(");
      append_mariadb_text(text, out);
      out.append(conversion_);
      return Spelled::exactly;
    case Engine::sqlite: append_sqlite_text(text, out); return Spelled::exactly;
    default: {
      // An unknown engine may read a backslash as an escape, and statements reach a driver as narrow text.
      const auto doubtful = [&](unsigned char c) {
        return c < ' ' || (c == '\\' && engine_ == Engine::unknown) || (c >= 0x80 && wide_);
      };
      append_quoted(text, out);
      return std::ranges::any_of(text, doubtful) ? Spelled::no_literal : Spelled::exactly;
    }
  }
}

Spelled ColumnLiteral::append_exact_number(std::string_view text, Buffer& out) const {
  constexpr std::size_t kAlwaysFits = 18;
  constexpr std::int64_t kMariadbDigits = 65;
  constexpr std::int64_t kMariadbDecimals = 38;
  constexpr std::int64_t kPostgresqlDecimals = 16'383;
  if (text.size() <= kAlwaysFits && !money_ && !bit_string_ && is_plain_integer(text)) {
    out.append(text);
    return Spelled::exactly;
  }
  const std::optional<Number> number = read_number(text, true);
  if (!number || (kind_ != Kind::decimal && !(number->finite() && number->whole()))) {
    return Spelled::not_of_type;
  }
  if (!number->finite()) {
    out.append(number->rank == Number::Rank::minus_infinity ? "'-" : "'");
    out.append(number->rank == Number::Rank::nan ? "NaN'" : "Infinity'");
    const bool known = engine_ == Engine::postgresql || engine_ == Engine::mariadb;
    return known ? if_of_type(engine_ == Engine::postgresql && !money_) : Spelled::no_literal;
  }
  out.append(money_ ? "CAST(" : "");
  const std::size_t start = out.size();
  if (!append_plain(*number, out)) {
    return Spelled::not_of_type;
  }
  const std::int64_t decimals = number->size() - number->point;
  if (bit_string_) {
    const std::string digits(out.view().substr(start));
    out.resize(start);
    return bits_ == 0 ? Spelled::no_literal
                      : if_of_type(!number->negative && append_postgresql_bits(digits, bits_, out));
  }
  out.append(money_ ? " AS money)" : "");
  std::int64_t whole = 0;
  switch (engine_) {
    case Engine::postgresql: return if_of_type(decimals <= kPostgresqlDecimals);
    case Engine::mariadb:
      return if_of_type(std::max(number->size(), number->point) <= kMariadbDigits &&
                        decimals <= kMariadbDecimals);
    case Engine::sqlite: return if_of_type(parse_whole(out.view().substr(start), whole));
    default: return Spelled::exactly;
  }
}

Spelled ColumnLiteral::append_float(std::string_view text, Buffer& out) const {
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  double value = 0;
  float narrow = 0;
  if (kind_ == Kind::float32 ? !parse_whole(text, narrow) : !parse_whole(text, value)) {
    return Spelled::not_of_type;
  }
  value = kind_ == Kind::float32 ? narrow : value;
  switch (engine_) {
    case Engine::postgresql:
      // Quoted, it is read as the column's own type.
      append_quoted(std::isnan(value) ? "NaN" : text, out);
      return Spelled::exactly;
    case Engine::mariadb: {
      // A FLOAT is compared as the double that it is, and only an exponent makes a literal a double.
      const std::size_t start = out.size();
      out.set_end(fmt::format_to(out.room(kLongestFloat), FMT_COMPILE("{}"), value));
      out.append(out.view().find('e', start) == std::string_view::npos ? "e0" : "");
      return if_of_type(std::isfinite(value));
    }
    case Engine::sqlite:
      if (!std::isnan(value)) {
        append_sqlite_real(value, out);
      }
      return if_of_type(!std::isnan(value));
    default: return Spelled::no_literal;
  }
}

Spelled ColumnLiteral::append_time(std::string_view text, Buffer& out) const {
  using Clock = Moment::Clock;
  const std::optional<Moment> time = time_in(text, kind_, engine_);
  if (!time) {
    return Spelled::not_of_type;
  }
  // ODBC's escapes are the one form that every driver knows.
  const bool escape = engine_ != Engine::postgresql && engine_ != Engine::mariadb;
  if (escape) {
    if (kind_ == Kind::instant || kind_ == Kind::time || !time->regular() || !time->fraction.empty()) {
      return Spelled::no_literal;
    }
    out.append(kind_ == Kind::date ? "{d " : "{ts ");
  }
  out.push_back('\'');
  if (kind_ == Kind::time) {
    append_span(*time, out);
  } else if (kind_ == Kind::date) {
    append_moment(*time, Clock::day, out);
  } else {
    append_moment(*time, kind_ == Kind::instant && engine_ == Engine::postgresql ? Clock::utc : Clock::wall,
                  out);
  }
  out.append(escape ? "'}" : "'");
  return escape && out.view().ends_with("BC'}") ? Spelled::no_literal : Spelled::exactly;
}

Spelled ColumnLiteral::append_bytes(std::string_view bytes, Buffer& out) const {
  if (engine_ == Engine::postgresql) {
    out.append("E'\\");
    append_binary(bytes, out);
    out.push_back('\'');
    return Spelled::exactly;
  }
  append_hex_literal(bytes, out);
  return engine_ == Engine::mariadb || engine_ == Engine::sqlite ? Spelled::exactly : Spelled::no_literal;
}

std::string text_literal(const Syntax& syntax, std::string_view text) {
  Buffer out;
  if (ColumnLiteral(syntax, {.column = {.kind = Kind::text}}).append(Cell::of(text), out) !=
      Spelled::exactly) {
    throw Error("the text has a character that cannot be quoted safely for this database",
                "leave out control characters, backslashes and what its character set lacks");
  }
  return std::string(out.view());
}

}  // namespace rowdiff::db
