#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff {

// What a column holds, and how a source spells its cells.
enum class Kind : std::uint8_t {
  untyped,      // a file's text
  dynamic,      // SQLite: each cell has the type of its tag
  boolean,      // true, false, t, f, 1 or 0
  integer,      // decimal digits
  decimal,      // exact, at any size; also NaN and Infinity
  float32,      // the shortest decimal that reads back as the float; NaN, Infinity, -Infinity
  float64,      // the same
  text,         // UTF-8
  padded_text,  // CHAR(n), with or without its padding
  binary,       // the bytes themselves
  date,         // ISO 8601, or the engine's spelling of infinite, BC and zero dates
  time,         // a signed duration, [-]H:MM:SS[.F]
  timestamp,    // a wall clock, spelled like a date
  instant,      // a timestamp in UTC, or with its offset
  uuid,         // hex digits in either case
  json,
  other,  // no rule: compared by its exact text
};

std::string_view name_of(Kind kind);

struct Column {
  std::string name;
  Kind kind = Kind::untyped;
  std::string declared;     // the type in the source's own words; empty for a file
  std::uint32_t width = 0;  // in characters, of padded text
};

struct Schema {
  std::vector<Column> columns;   // no name twice
  std::vector<std::size_t> key;  // the source's own key in its declared order; empty if it has none

  std::vector<std::string> names() const;
};

// Renames repeats: v, v#2, v#3.
void make_names_unique(std::vector<Column>& columns);

// The same for names that differ only in letter case.
std::string caseless(std::string_view name);

// A name without letter case, spaces and underscores: `AlbumId` and `album_id` give the same.
std::string loose_name(std::string_view name);

// The positions of the names that a user means by `pattern`: the exact name, else those that match its
// wildcards in any letter case, else the one name that matches loosely.
std::vector<std::size_t> find_names(std::span<const std::string> names, std::string_view pattern);

// Throws the Error for an option that names no column.
[[noreturn]] void throw_unknown_column(std::string_view option, std::string_view pattern,
                                       std::span<const std::string> names);

}  // namespace rowdiff
