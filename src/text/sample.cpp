#include "text/sample.h"

#include <algorithm>

#include "base/buffer.h"
#include "base/find.h"
#include "base/words.h"
#include "row/number.h"
#include "text/field.h"

namespace rowdiff {
namespace {

constexpr std::size_t kRecords = 100;

std::string_view decoded_value(const Field& field, const TextDialect& dialect, Buffer& scratch) {
  char* const start = scratch.room(field.raw.size());
  return {start, decode_field(field, dialect, start)};
}

void take_values(const std::vector<Field>& fields, const TextDialect& dialect, SampleRecord& record) {
  Buffer scratch;
  const char* previous_end = nullptr;
  for (const Field& field : fields) {
    record.values.emplace_back(without_outer_spaces(decoded_value(field, dialect, scratch)));
    if (!record.values.back().empty()) {
      ++record.filled;
      record.used = record.values.size();
    }
    // The field after a final separator says nothing about how the others are written.
    if (&field != &fields.back() || !field.raw.empty()) {
      record.wholly_quoted = record.wholly_quoted && field.has_quotes(dialect);
      record.spaced = record.spaced && (previous_end == nullptr || previous_end[1] == ' ');
    }
    previous_end = field.raw.data() + field.raw.size();
  }
  record.spaced = record.spaced && record.used > 1;
}

}  // namespace

std::vector<SampleRecord> read_sample(std::string_view text, bool whole, const TextDialect& dialect) {
  std::vector<SampleRecord> records;
  std::vector<Field> fields;
  const char* const end = text.data() + text.size();
  bool after_blank = false;
  for (const char* at = text.data(); at != end && records.size() < kRecords;) {
    SampleRecord record{.after_blank = after_blank};
    const char* line_end = parse_record(at, end, dialect, fields);
    if (line_end == end && !whole) {
      break;
    }
    if (line_end == end || fields.back().broken()) {
      line_end = find_any(at, end, '\n', '\r');
      fields = {Field{.raw = {at, line_end}}};
      record.broken = true;
    }
    take_values(fields, dialect, record);
    record.text = {at, after_line_end(line_end)};
    at += record.text.size();
    after_blank = record.filled == 0;
    if (!after_blank) {
      records.push_back(std::move(record));
    }
  }
  return records;
}

std::vector<std::string> values_as_written(const SampleRecord& record, const TextDialect& dialect) {
  std::vector<Field> fields;
  parse_record(record.text.data(), record.text.data() + record.text.size(), dialect, fields);
  Buffer scratch;
  std::vector<std::string> values(fields.size());
  std::ranges::transform(fields, values.begin(),
                         [&](const Field& field) { return decoded_value(field, dialect, scratch); });
  return values;
}

bool looks_like_number(std::string_view value) {
  const std::size_t first = value.find_first_not_of("+-.$");
  if (first == std::string_view::npos || !is_digit(value[first])) {
    return false;
  }
  return value.find_first_not_of("0123456789+-.,:/ %$eETZ") == std::string_view::npos;
}

bool has_number(const SampleRecord& record) { return std::ranges::any_of(record.values, looks_like_number); }

bool first_record_recurs(std::span<const SampleRecord> records) {
  const std::vector<std::string>& first = records.front().values;
  const auto shares_a_value = [&](const SampleRecord& row) {
    std::size_t shared = 0;
    for (std::size_t i = 0; i < std::min(first.size(), row.values.size()); ++i) {
      shared += !first[i].empty() && ascii_lower(first[i]) == ascii_lower(row.values[i]) ? 1 : 0;
    }
    // Exports that were joined repeat their whole header.
    return shared > 0 && shared < records.front().filled;
  };
  return std::ranges::none_of(records, has_number) && std::ranges::any_of(records.subspan(1), shares_a_value);
}

bool looks_like_data(const SampleRecord& record) {
  return std::ranges::any_of(record.values, [&](const std::string& value) {
    const bool period = (value.starts_with("19") || value.starts_with("20")) &&
                        (value.size() == 4 || value.find_first_of("-/") == 4);
    const std::size_t at = value.find('@');
    return (looks_like_number(value) && (!period || &value == record.values.data())) ||
           (at > 0 && value.find('.', at) != std::string::npos);
  });
}

}  // namespace rowdiff
