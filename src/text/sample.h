#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <span>
#include "text/dialect.h"

namespace rowdiff {

// One of a file's first records, read with a separator that is on trial.
struct SampleRecord {
  std::string_view text;            // with its line end
  std::vector<std::string> values;  // without outer spaces
  std::size_t filled = 0;           // values that are not empty
  std::size_t used = 0;             // values up to the last of those
  bool broken = false;              // its quotes make no sense, so it is one line taken as one value
  bool wholly_quoted = true;
  bool spaced = true;        // a space follows each separator
  bool after_blank = false;  // a line without values precedes it
};

// The first records of `text` that hold anything. `text` is padded and ends with a line end.
// Unless it is the `whole` file, its last record may be cut short and is then left out.
std::vector<SampleRecord> read_sample(std::string_view text, bool whole, const TextDialect& dialect);

// The values of one of those records with their outer spaces.
std::vector<std::string> values_as_written(const SampleRecord& record, const TextDialect& dialect);

// Whether a value starts like a number or a date and has few letters, as names seldom do.
bool looks_like_number(std::string_view value);

bool has_number(const SampleRecord& record);

// Whether a record is more likely a row than a header. Years and dates after the first name head many a
// column.
bool looks_like_data(const SampleRecord& record);

// In a table of nothing but text, whether a value of the first record comes again further down its column,
// as a name would not.
bool first_record_recurs(std::span<const SampleRecord> records);

}  // namespace rowdiff
