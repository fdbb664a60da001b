#include "text/preamble.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "base/find.h"
#include "base/words.h"
#include "row/batch.h"
#include "row/unicode.h"
#include "rowdiff/error.h"
#include "text/field.h"
#include "text/header_search.h"
#include "text/scanner.h"
#include "text/vector_scan.h"

namespace rowdiff {
namespace {

constexpr std::size_t kFirstLook = std::size_t{1} << 15;
constexpr std::size_t kEnoughRecords = 8;
constexpr std::size_t kPatience = std::size_t{1} << 21;  // after so much, a header alone will do
constexpr std::size_t kLongestPreamble = std::size_t{1} << 25;

// One way to read the start of a file.
struct Candidate {
  TextDialect dialect;
  std::vector<SampleRecord> sample;
  HeaderPlace place;

  const SampleRecord& header() const { return sample[place.index]; }
  auto merit() const {
    const auto fit =
        static_cast<std::ptrdiff_t>(place.fitting) - static_cast<std::ptrdiff_t>(2 * place.misfits);
    return std::tuple(place.names_the_key, !place.in_doubt, fit, header().used);
  }
};

std::string describe(char delimiter) { return delimiter == '\t' ? "tab" : fmt::format("'{}'", delimiter); }

std::string_view after_line(std::string_view text) {
  const char* const end = text.data() + text.size();
  const char* const line_end = find_any(text.data(), end, '\n', '\r');
  return {line_end == end ? end : after_line_end(line_end), end};
}

void refuse_other_formats(std::string_view text, const std::string& name) {
  using namespace std::string_view_literals;
  const bool utf32 = text.starts_with("\xff\xfe\0\0"sv) || text.starts_with("\0\0\xfe\xff"sv);
  if (utf32 || text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw Error(fmt::format("{}: the text is UTF-{}, not UTF-8", name, utf32 ? 32 : 16),
                fmt::format("add --encoding utf-{}, or its -a or -b form", utf32 ? 32 : 16));
  }
  if (text.starts_with("\x89RDUMP")) {
    throw Error(fmt::format("{}: is a dump that was compressed again", name),
                "decompress it, also into a pipe");
  }
  if (text.starts_with("SQLite format 3")) {
    throw Error(fmt::format("{}: is a SQLite database, not delimited text", name),
                fmt::format("write it as sqlite:{}", name));
  }
  const std::string_view first_line = text.substr(0, text.find_first_of("\r\n"));
  if (text.starts_with("PK\3\4") || text.starts_with("PAR1\x15") ||
      first_line.find('\0') != std::string_view::npos) {
    throw Error(fmt::format("{}: is not delimited text in UTF-8", name),
                "save a workbook as CSV, unpack a zip archive, or name the text's encoding with --encoding");
  }
}

class PreambleReader {
 public:
  PreambleReader(const std::string& name, const TextOptions& options, std::span<const std::string> key)
      : name_(name), options_(options), key_(options.no_header ? key.first(0) : key) {}

  // Nothing if more of the file has to be seen.
  std::optional<Preamble> read(std::string_view seen, bool whole) {
    refuse_other_formats(seen, name_);
    whole_ = whole;
    // Only whole lines count, and a CR at the cut may be half of one line end.
    const std::size_t last_line_end = seen.substr(0, seen.size() - 1).find_last_of("\r\n");
    lines_.clear();
    lines_.append(whole ? seen : seen.substr(0, last_line_end + 1));
    if (!lines_.view().ends_with('\n') && !lines_.view().ends_with('\r')) {
      lines_.push_back('\n');
    }
    *lines_.room(1) = seen.size() > lines_.size() ? seen[lines_.size()] : '\0';
    if (lines_.view().ends_with('\r') && *lines_.end() == '\n') {
      lines_.push_back('\n');
    }

    const std::string_view table = skip_declarations(lines_.view());
    const std::optional<Candidate> reading = best_reading(table);
    if (!whole && (!reading || (reading->sample.size() < kEnoughRecords && seen.size() < kPatience))) {
      return std::nullopt;
    }
    if (!reading) {
      throw Error(
          fmt::format("{}: is empty{}", name_, seen.empty() ? "" : ", but for blank or skipped lines"),
          "a table without rows still has its header; check that the export succeeded");
    }
    Preamble preamble = describe_table(*reading, table);
    preamble.bytes = std::min(preamble.bytes, seen.size());
    return preamble;
  }

 private:
  // Passes the byte order mark, the lines of --skip, and a spreadsheet's `sep=;`.
  std::string_view skip_declarations(std::string_view text) {
    text = without_byte_order_mark(text);
    delimiter_ = options_.delimiter;
    std::size_t skip = options_.skip.value_or(0);
    skip -= take_separator_line(text) && skip > 0 ? 1 : 0;
    for (; skip > 0 && !text.empty(); --skip) {
      text = after_line(text);
    }
    take_separator_line(text);
    return text;
  }

  bool take_separator_line(std::string_view& text) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (line.size() == 7 && line.starts_with('"') && line.ends_with('"')) {
      line = line.substr(1, 5);
    }
    if (line.size() != 5 || ascii_lower(line.substr(0, 4)) != "sep=") {
      return false;
    }
    delimiter_ = delimiter_.value_or(line.back());
    text = after_line(text);
    return true;
  }

  std::optional<Candidate> try_delimiter(std::string_view table, char delimiter, bool search) const {
    TextDialect dialect{.delimiter = delimiter,
                        .space_after_delimiter = !options_.escaped && delimiter != ' '};
    dialect.escaped = options_.escaped;
    dialect.null = options_.null.value_or(options_.escaped ? "\\N" : "");
    // Escaped text ends its lines with LF, and any CR is data, unless the first line shows otherwise.
    const std::size_t line_feed = table.find('\n');
    dialect.cr_ends_lines = !options_.escaped || line_feed == std::string_view::npos ||
                            table.substr(0, line_feed).ends_with('\r');
    std::optional<Candidate> reading = try_dialect(table, dialect, search);
    if (dialect.space_after_delimiter && (!reading || !reading->header().spaced)) {
      dialect.space_after_delimiter = false;
      reading = try_dialect(table, dialect, search);
    }
    return reading;
  }

  std::optional<Candidate> try_dialect(std::string_view table, const TextDialect& dialect,
                                       bool search) const {
    Candidate reading{.dialect = dialect, .sample = read_sample(table, whole_, dialect)};
    if (reading.sample.empty()) {
      return std::nullopt;
    }
    reading.place = search ? search_header(reading.sample, key_) : first_as_header(reading.sample, key_);
    return reading;
  }

  std::optional<Candidate> best_reading(std::string_view table) const {
    const bool search = !options_.skip && !options_.no_header && !options_.escaped;
    if (delimiter_ || options_.escaped) {
      return try_delimiter(table, delimiter_.value_or('\t'), search);
    }
    std::vector<Candidate> readings;
    for (const char delimiter : {'\t', ',', ';', '|'}) {
      if (table.find(delimiter) == std::string_view::npos) {
        continue;
      }
      std::optional<Candidate> reading = try_delimiter(table, delimiter, search);
      if (reading && reading->header().values.size() > 1) {
        readings.push_back(std::move(*reading));
      }
    }
    std::ranges::stable_sort(readings, std::greater(), &Candidate::merit);
    if (readings.empty() || (readings.front().place.index > 0 && is_sparse(readings.front()))) {
      return try_delimiter(table, TextDialect::kNoDelimiter, search);
    }
    // The separators may all be in the titles of a list.
    if (search && !key_.empty() && !readings.front().place.names_the_key) {
      std::optional<Candidate> list = try_delimiter(table, TextDialect::kNoDelimiter, search);
      if (list && list->place.names_the_key) {
        return list;
      }
    }
    // Tabs are seldom data, so they win a tie.
    if (readings.size() > 1 && readings[0].merit() == readings[1].merit() &&
        readings[0].dialect.delimiter != '\t') {
      throw Error(
          fmt::format("{}: its fields could be separated by {} or by {}", name_,
                      describe(readings[0].dialect.delimiter), describe(readings[1].dialect.delimiter)),
          "name the separator with --delimiter");
    }
    return std::move(readings.front());
  }

  // A list in one column has a separator in a value here and there.
  static bool is_sparse(const Candidate& reading) {
    const HeaderPlace& place = reading.place;
    return !place.names_the_key &&
           (place.misfits >= place.fitting || (place.in_doubt && place.index > place.fitting));
  }

  Preamble describe_table(const Candidate& reading, std::string_view table) const {
    const SampleRecord& header = reading.header();
    const std::uint64_t line = count_lines({lines_.data(), header.text.data()}) + 1;
    check_header(reading, line);

    Preamble preamble{.dialect = reading.dialect, .titles = reading.place.index};
    count_columns(reading, preamble.dialect);
    preamble.dialect.quotes_everything = header.wholly_quoted && !options_.no_header;
    name_columns(reading, preamble);
    const char* const rows = options_.no_header ? table.data() : header.text.data() + header.text.size();
    const auto rest = std::string_view(rows, lines_.view().end());
    preamble.usual_row_bytes = rest.size() / (count_lines(rest) + 1);
    preamble.bytes = static_cast<std::size_t>(rows - lines_.data());
    preamble.lines = count_lines({lines_.data(), rows});
    return preamble;
  }

  void name_columns(const Candidate& reading, Preamble& preamble) const {
    const SampleRecord& header = reading.header();
    preamble.header_looks_like_data =
        !options_.no_header && (looks_like_data(header) ||
                                first_record_recurs(std::span(reading.sample).subspan(reading.place.index)));
    preamble.header_has_quoted_words = reading.dialect.delimiter == TextDialect::kNoDelimiter &&
                                       matches_pattern(R"("*" "*")", without_outer_spaces(header.text));
    preamble.written_names = values_as_written(header, reading.dialect);
    preamble.written_names.resize(preamble.dialect.columns);
    for (std::size_t i = 0; i < preamble.dialect.columns; ++i) {
      std::string& written = preamble.written_names[i];
      if (options_.no_header || header.values[i].empty()) {
        written = std::to_string(i + 1);
      }
      // In what may be a row, spaces count.
      preamble.names.emplace_back(preamble.header_looks_like_data ? written : without_outer_spaces(written));
    }
  }

  void check_header(const Candidate& reading, std::uint64_t line) const {
    if (!options_.no_header && (reading.place.index == 0 || reading.place.in_doubt) &&
        leaves_row_names_unnamed(reading.sample)) {
      const SampleRecord& row = reading.sample[1];
      const std::uint64_t row_line = count_lines({lines_.data(), row.text.data()}) + 1;
      throw Error(fmt::format("{}:{}: the row has {}, where the table has {}", name_, row_line,
                              counted(row.values.size(), "field"), row.values.size() - 1),
                  fmt::format("the header is one name short, as R's write.table leaves it: write it with "
                              "row.names = FALSE or col.names = NA; if it is a title, add --skip {}",
                              row_line - 1));
    }
    if (reading.place.in_doubt) {
      throw Error(
          fmt::format("{}:{}: this line is fuller than those above it, so the header's place is in doubt",
                      name_, line),
          fmt::format("--skip {} if it is the header, --skip 0 if the first line is", line - 1));
    }
    if (reading.header().broken) {
      throw Error(fmt::format("{}:{}: a quote in the first row is not closed", name_, line),
                  "pass over title lines with --skip");
    }
    if (reading.header().values.size() > kMaxColumns) {
      throw Error(fmt::format("{}:{}: more columns than the limit of {}", name_, line, grouped(kMaxColumns)));
    }
  }

  // Without a header no column has a name, and an empty last one is as real as the others.
  void count_columns(const Candidate& reading, TextDialect& dialect) const {
    const SampleRecord& header = reading.header();
    const std::size_t width = header.values.size();
    dialect.columns = width;
    if (options_.no_header || options_.escaped) {
      return;
    }
    const auto rows = std::span(reading.sample).subspan(reading.place.index + 1);
    dialect.columns = header.used;
    for (const SampleRecord& row : rows) {
      dialect.columns = std::clamp(row.used, dialect.columns, width);
    }
    dialect.blank_columns = width - dialect.columns;
    const auto ends_with_separator = [&](const SampleRecord& row) {
      return row.values.size() == width + 1 && row.used <= width;
    };
    if (dialect.blank_columns == 0 && rows.size() > 1 && std::ranges::all_of(rows, ends_with_separator)) {
      dialect.blank_columns = 1;
      dialect.blank_columns_optional = false;
    }
  }

  const std::string& name_;
  const TextOptions& options_;
  std::span<const std::string> key_;
  Buffer lines_;
  bool whole_ = false;
  std::optional<char> delimiter_;
};

}  // namespace

Preamble read_preamble(ByteSource& text, const std::string& name, const TextOptions& options,
                       std::span<const std::string> key, const std::stop_token& stop) {
  PreambleReader reader(name, options, key);
  // Without a header the first row tells the columns, however long it is.
  const std::size_t most = options.no_header || options.skip ? kMaxRowBytes : kLongestPreamble;
  for (std::size_t size = kFirstLook; size < 4 * most; size *= 4) {
    const std::size_t wanted = std::min(size, most);
    const std::string_view seen = text.peek(wanted, stop).substr(0, wanted);
    if (std::optional<Preamble> preamble = reader.read(seen, seen.size() < wanted)) {
      return std::move(*preamble);
    }
  }
  throw Error(fmt::format("{}: no header ends within the first {} MiB", name, most >> 20),
              "look for a quote that is never closed");
}

}  // namespace rowdiff
