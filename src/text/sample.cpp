#include "text/sample.h"

#include <algorithm>

#include "base/buffer.h"
#include "base/find.h"
#include "base/words.h"
#include "text/field.h"

namespace rowdiff {
namespace {

constexpr std::size_t kRecords = 100;

void take_values(const std::vector<Field>& fields, const TextDialect& dialect, SampleRecord& record) {
  Buffer value;
  const char* previous_end = nullptr;
  for (const Field& field : fields) {
    const char* const end = decode_field(field, dialect, value.room(field.raw.size()));
    record.values.emplace_back(without_outer_spaces({value.data(), end}));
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

bool looks_like_number(std::string_view value) {
  const std::size_t first = value.find_first_not_of("+-.$");
  if (first == std::string_view::npos || value[first] < '0' || value[first] > '9') {
    return false;
  }
  return value.find_first_not_of("0123456789+-.,:/ %$eETZ") == std::string_view::npos;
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
