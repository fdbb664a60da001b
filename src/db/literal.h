#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "db/engine.h"
#include "db/relation.h"
#include "row/cell.h"

// Values as SQL. A literal means the same under any escape mode, date style or locale. It needs a session
// that speaks UTF-8, and in MariaDB one whose time zone is UTC, as ours are.
namespace rowdiff::db {

constexpr std::int64_t kMostSecondDecimals = 6;  // in PostgreSQL and MariaDB

enum class Spelled : std::uint8_t {
  exactly,
  not_of_type,  // no row holds this value in this column
  no_literal,   // a row may hold it, but this engine has no literal that is known to be exact
};

// The characters that a column can hold, as far as that is known here.
enum class Repertoire : std::uint8_t { bytes, unicode, basic_plane, windows_1252, latin_1, ascii, unknown };

// Writes values for one column, to be stored in it or compared with it by =, < or IN, which can use its
// index. Comparisons follow the column's collation. Safe from several threads.
class ColumnLiteral {
 public:
  ColumnLiteral(const Syntax& syntax, const SqlColumn& column);

  // `cell` is one that the column delivered, a `counterpart` (row/conversion.h) of the other side's, or any
  // text that reads as the column's kind. Binary is the bytes themselves, a SQLite value has the class of its
  // tag, and NULL is NULL. Nothing is appended unless the result is `exactly`.
  //
  // Declared sizes are not checked. Only the server can read a value of `Kind::other`, and may raise an
  // error.
  Spelled append(const Cell& cell, Buffer& out) const;

  Repertoire repertoire() const { return repertoire_; }

 private:
  Spelled append_value(const Cell& cell, Buffer& out) const;
  Spelled append_text(std::string_view text, Buffer& out) const;
  Spelled append_exact_number(std::string_view text, Buffer& out) const;
  Spelled append_float(std::string_view text, Buffer& out) const;
  Spelled append_time(std::string_view text, Buffer& out) const;
  Spelled append_bytes(std::string_view bytes, Buffer& out) const;

  Engine engine_;
  Kind kind_;
  Repertoire repertoire_ = Repertoire::unicode;
  bool wide_;
  bool money_ = false;
  bool bit_string_ = false;
  std::size_t bits_ = 0;    // of a bit string; zero if that is not known
  std::string conversion_;  // what ends CONVERT( in MariaDB, for an unknown repertoire
};

// Quoted text that belongs to no column. Throws Error if the engine has no literal for it.
std::string text_literal(const Syntax& syntax, std::string_view text);

}  // namespace rowdiff::db
