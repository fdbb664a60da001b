#include "text/header_search.h"

#include <algorithm>
#include <map>
#include <set>

#include "row/schema.h"

namespace rowdiff {
namespace {

constexpr std::size_t kMostTitles = 30;

// A number is the position of a column without a name, and any row may hold it.
bool names_key(const SampleRecord& record, std::span<const std::string> key) {
  std::set<std::string> wanted;
  for (const std::string& name : key) {
    if (!looks_like_number(name)) {
      wanted.insert(loose_name(name));
    }
  }
  return !wanted.empty() && std::ranges::any_of(record.values, [&](const std::string& value) {
    return !value.empty() && wanted.contains(loose_name(value));
  });
}

bool fits(const SampleRecord& record, const SampleRecord& header) {
  return !record.broken && record.values.size() >= header.used &&
         record.values.size() <= header.values.size() + 1 && record.used <= header.values.size();
}

HeaderPlace place_at(std::size_t index, std::span<const SampleRecord> sample,
                     std::span<const std::string> key) {
  const SampleRecord& header = sample[index];
  HeaderPlace place{.index = index, .names_the_key = names_key(header, key)};
  for (const SampleRecord& record : sample.subspan(index)) {
    ++(fits(record, header) ? place.fitting : place.misfits);
  }
  return place;
}

// The number of columns that hold values, in the records of the most common width.
std::size_t table_width(std::span<const SampleRecord> sample) {
  struct Tally {
    std::size_t records = 0;
    std::size_t used = 0;
  };
  std::map<std::size_t, Tally> widths;
  const Tally* commonest = nullptr;
  for (const SampleRecord& record : sample) {
    if (record.values.size() > 1) {
      Tally& tally = widths[record.values.size()];
      ++tally.records;
      tally.used = std::max(tally.used, record.used);
      commonest = commonest == nullptr || tally.records > commonest->records ? &tally : commonest;
    }
  }
  return commonest == nullptr ? 0 : commonest->used;
}

// An export may leave its first column, the row labels, without a name.
bool names_all_columns(const SampleRecord& record, std::size_t width) {
  return record.used >= width && record.filled + (record.values.front().empty() ? 1 : 0) >= width;
}

bool is_phrase(const SampleRecord& record) {
  return record.filled == 1 && record.text.find_first_of(" :#") != std::string_view::npos;
}

// Whether the records before `index` are titles beyond reasonable doubt.
bool follows_titles(std::size_t index, std::span<const SampleRecord> sample) {
  const SampleRecord& header = sample[index];
  const auto titles = sample.first(index);
  // A header that lacks some names, and rows that lack some values, are as wide as the table.
  const auto could_be_row = [&](const SampleRecord& title) {
    return title.filled >= header.filled || (title.values.size() >= header.values.size() && title.filled > 1);
  };
  const auto is_padded_word = [](const SampleRecord& title) {
    return title.values.size() > 1 && !is_phrase(title);
  };
  if (looks_like_number(header.values.front()) || std::ranges::any_of(titles, could_be_row) ||
      (!header.after_blank && std::ranges::count_if(titles, is_padded_word) > 1)) {
    return false;
  }
  const bool names_above_data =
      !has_number(header) && std::ranges::any_of(sample.subspan(index + 1), has_number);
  // "Smith, Ann" may as well be one value.
  const bool reads_as_names = !header.spaced && !looks_like_data(header);
  return header.after_blank || names_above_data || (reads_as_names && std::ranges::all_of(titles, is_phrase));
}

// In one column any line could be a value. So the header is the first line, unless a later one is the key's
// name, or is a word between a blank line and numbers.
std::size_t header_of_list(std::span<const SampleRecord> sample, std::span<const std::string> key) {
  if (names_key(sample.front(), key)) {
    return 0;
  }
  for (std::size_t index = 1; index < std::min(sample.size(), kMostTitles + 1); ++index) {
    const SampleRecord& record = sample[index];
    const auto rows = sample.subspan(index + 1);
    const bool after_phrases = std::ranges::all_of(sample.first(index), is_phrase);
    if (names_key(record, key) ? index == 1 || record.after_blank || after_phrases
                               : after_phrases && record.after_blank && !has_number(record) &&
                                     !rows.empty() && std::ranges::all_of(rows, has_number)) {
      return index;
    }
  }
  return 0;
}

}  // namespace

HeaderPlace first_as_header(std::span<const SampleRecord> sample, std::span<const std::string> key) {
  return place_at(0, sample, key);
}

bool leaves_row_names_unnamed(std::span<const SampleRecord> sample) {
  const SampleRecord& header = sample.front();
  const auto rows = sample.subspan(1);
  const std::size_t width = header.values.size() + 1;
  std::set<std::string_view> row_names;
  const auto has_own_name = [&](const SampleRecord& row) {
    return row.values.size() == width && !row.after_blank && row_names.insert(row.values.front()).second;
  };
  return header.filled + 1 == width && rows.size() >= (header.wholly_quoted ? 1 : 2) &&
         std::ranges::all_of(rows, has_own_name) &&
         std::ranges::any_of(rows, [&](const SampleRecord& row) { return row.used == width; });
}

HeaderPlace search_header(std::span<const SampleRecord> sample, std::span<const std::string> key) {
  const std::size_t width = table_width(sample);
  if (width == 0) {
    return place_at(header_of_list(sample, key), sample, key);
  }
  const auto top = sample.first(std::min(sample.size(), kMostTitles + 1));
  const auto index_of = [&](auto found) { return static_cast<std::size_t>(found - top.begin()); };

  // The user's own words are the best evidence. A title may mention the key too, but is not as wide.
  const auto keyed = std::ranges::find_if(top, [&](const SampleRecord& record) {
    return names_key(record, key) && (2 * record.filled > width || &record == top.data());
  });
  if (keyed != top.end() &&
      (keyed == top.begin() || !names_all_columns(top.front(), width) ||
       top.front().values.size() != keyed->values.size() || keyed->after_blank ||
       top.front().text.starts_with("# ") || (has_number(top.front()) && !has_number(*keyed)))) {
    return place_at(index_of(keyed), sample, key);
  }

  const auto complete =
      std::ranges::find_if(top, [&](const SampleRecord& record) { return names_all_columns(record, width); });
  if (complete == top.begin() || complete == top.end()) {
    return place_at(0, sample, key);
  }
  if (follows_titles(index_of(complete), sample)) {
    return place_at(index_of(complete), sample, key);
  }
  // The first record is then a header that lacks some names, or one above ragged rows.
  if ((top.front().values.size() >= width && !complete->after_blank) ||
      looks_like_number(complete->values.front())) {
    return place_at(0, sample, key);
  }
  HeaderPlace place = place_at(index_of(complete), sample, key);
  place.in_doubt = true;
  return place;
}

}  // namespace rowdiff
