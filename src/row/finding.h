#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "row/remedy.h"

namespace rowdiff {

// Why two cells differ.
enum class Reason : std::uint8_t {
  // The causes, in their order of precedence.
  whitespace,
  letter_case,
  null_or_empty,
  bits_in_base_two,  // this and the next count as `number_spelling`
  number_format,
  number_spelling,
  date_spelling,
  rounding,
  time_precision,
  time_offset,
  truncation,
  encoding,
  // These are explained in words, but not counted as causes.
  boolean_spelling,
  uuid_spelling,
  json_spelling,
  deep_json,
  null_spelling,
  unread_date,
  not_utf8,
  none,
};

// Its name as a cause; empty if it is none.
std::string_view cause_name(Reason reason);
// What follows "they differ": "only in letter case".
std::string_view words_for(Reason reason);

struct Finding {
  Reason reason = Reason::none;
  std::vector<Remedy> remedies;  // each is enough for these two cells; the plainest first
  std::optional<double> gap;     // B minus A
  bool gap_in_seconds = false;
};

// For two cells that are different under `terms`.
Finding examine(const Terms& terms, const Cell& a, const Cell& b);

// The size of a gap: "0.02", or "5 h 30 min".
std::string gap_in_words(double gap, bool in_seconds);

}  // namespace rowdiff
