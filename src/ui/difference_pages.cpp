#include "ui/difference_pages.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "base/strings.h"
#include "base/words.h"
#include "report/csv_field.h"
#include "report/html/rows_section.h"
#include "row/pairing.h"
#include "rowdiff/error.h"
#include "text/record_stream.h"
#include "text/text_layout.h"

namespace rowdiff::ui {
namespace {

constexpr std::size_t kKindField = 0;
constexpr std::size_t kChangesField = 1;
constexpr std::size_t kFirstValueField = 2;

// Both sides' cells lie in one line.
Pairing pairing_of_lines(const Summary& summary) {
  Pairing pairing{.key_size = summary.key.size(), .whole_row_key = summary.whole_row_key};
  std::size_t field = kFirstValueField;
  for (const std::string& name : summary.key) {
    pairing.columns.push_back({.a = {.name = name}, .index_a = field, .index_b = field});
    ++field;
  }
  for (const ColumnSummary& column : summary.columns) {
    pairing.columns.push_back({.a = {.name = column.name}, .index_a = field, .index_b = field + 1});
    field += 2;
  }
  return pairing;
}

// Looks for one text in others, whatever the case of their ASCII letters.
class Search {
 public:
  explicit Search(std::string_view wanted) : wanted_(ascii_lower(wanted)) {}

  // The text is padded.
  bool is_in(std::string_view text) {
    char* const lower = lower_.room(text.size());
    for (std::size_t at = 0; at < text.size(); at += sizeof(ByteVector)) {
      const auto bytes = load<ByteVector>(text.data() + at);
      store<ByteVector>(lower + at, bytes | ((bytes >= 'A') & (bytes <= 'Z') & ('a' - 'A')));
    }
    return ::memmem(lower, text.size(), wanted_.data(), wanted_.size()) != nullptr;
  }

 private:
  std::string wanted_;
  Buffer lower_;
};

// Turns the lines back into differences.
class LineReader {
 public:
  LineReader(const TextDialect& dialect, const Columns& columns, const PageFilter& filter)
      : layout_(dialect),
        filter_(filter),
        key_size_(columns.key_size()),
        in_cell_(filter.search),
        in_line_(replaced(filter.search, "\"", "\"\"")),
        cells_(dialect.columns) {
    for (std::size_t i = columns.key_size(); i < columns.size(); ++i) {
      places_.emplace(columns.names()[i], i);
      longest_name_ = std::max(longest_name_, columns.names()[i].size());
    }
  }

  // Valid until the next call.
  Difference read(const Row& line) {
    split(line, cells_.size());
    if (cells_[kKindField].text() == name_of(DiffKind::only_a)) {
      return {.kind = DiffKind::only_a, .a = cells_.data()};
    }
    if (cells_[kKindField].text() == name_of(DiffKind::only_b)) {
      return {.kind = DiffKind::only_b, .b = cells_.data()};
    }
    return {.a = cells_.data(), .b = cells_.data(), .changed = changes()};
  }

  // It splits no more of the line than it has to.
  bool matches(const Row& line) {
    return line.payload().starts_with(filter_.kind) && (!filter_.column || changes_column(line)) &&
           (filter_.search.empty() || (in_line_.is_in(line.payload()) && has_search_in_value(line)));
  }

 private:
  void split(const Row& line, std::size_t fields) {
    layout_.split({&line, 1}, fields, cells_.data(), scratch_);
    for (Cell& cell : std::span(cells_).first(fields)) {
      cell = cell.null() ? cell : Cell::of(CsvFields::unguarded(cell.text()));
    }
  }

  bool changes_column(const Row& line) {
    split(line, kFirstValueField);
    return cells_[kKindField].text() == name_of(DiffKind::changed) &&
           std::ranges::count(changes(), key_size_ + *filter_.column) > 0;
  }

  bool has_search_in_value(const Row& line) {
    split(line, cells_.size());
    return std::ranges::any_of(std::span(cells_).subspan(kFirstValueField),
                               [&](const Cell& cell) { return !cell.null() && in_cell_.is_in(cell.text()); });
  }

  // Of the line that was split last. A name may hold the bar that joins them, so the longest that fits is
  // taken.
  const std::vector<std::uint32_t>& changes() {
    const std::string_view names = cells_[kChangesField].text();
    if (!changed_.empty() && names == changed_names_) {
      return changed_;
    }
    changed_names_ = names;
    changed_.clear();
    for (std::size_t start = 0; start <= names.size();) {
      const std::string_view rest = names.substr(start);
      std::size_t size = std::min(rest.size(), longest_name_);
      const auto is_name = [&] {
        return (size == rest.size() || rest[size] == '|') && places_.contains(rest.substr(0, size));
      };
      while (size > 0 && !is_name()) {
        --size;
      }
      changed_.push_back(places_.at(rest.substr(0, size)));
      start += size + 1;
    }
    return changed_;
  }

  TextLayout layout_;
  const PageFilter& filter_;
  std::size_t key_size_;
  Search in_cell_;
  Search in_line_;
  std::unordered_map<std::string_view, std::uint32_t> places_;
  std::size_t longest_name_ = 0;
  std::vector<Cell> cells_;
  Buffer scratch_;
  std::string changed_names_;
  std::vector<std::uint32_t> changed_;
};

}  // namespace

DifferencePages::DifferencePages(const std::string& csv, const Summary& summary)
    : csv_(csv),
      columns_(pairing_of_lines(summary)),
      dialect_{.columns = kFirstValueField + (2 * columns_.size()) - columns_.key_size()} {}

DifferencePage DifferencePages::read(const PageRequest& request, const std::stop_token& stop) {
  constexpr RowLimits kLimits{.bytes = 64'000, .value_width = 200};
  constexpr std::size_t kBlockBytes = std::size_t{1} << 18;
  const std::uint64_t end = request.first + request.size;
  Bookmark here = last_before(request);
  LineReader reader(dialect_, columns_, request.filter);
  RecordStream lines(read_blocks_at_once(csv_, {}, here.offset, kBlockBytes), Scanner(dialect_, false),
                     {.name = csv_.name(), .on_end = [](std::uint64_t /*bare_rows*/) {}});
  const auto refill = [&](Batch& batch) {
    try {
      return lines.read(batch, stop);
    } catch (const Error&) {
      throw Error("the differences cannot be listed here", "download them as CSV");
    }
  };

  DifferencePage page;
  for (Batch batch; (request.count || here.matches < end) && refill(batch);) {
    for (const Row& line : batch.rows) {
      if (here.lines > 0 && reader.matches(line)) {
        if (here.matches >= request.first && here.matches < end) {
          page.rows += render_row(columns_, reader.read(line), here.lines - 1, kLimits).html;
        }
        ++here.matches;
      }
      ++here.lines;
      here.offset += line.payload_size + 1;
    }
    remember(request.filter, here);
  }
  page.matches = request.count ? here.matches : std::min(here.matches, end);
  return page;
}

DifferencePages::Bookmark DifferencePages::last_before(const PageRequest& request) {
  const std::scoped_lock lock(mutex_);
  if (request.filter != filter_) {
    filter_ = request.filter;
    bookmarks_.resize(1);
  }
  return *std::prev(std::ranges::upper_bound(bookmarks_, request.first, {}, &Bookmark::matches));
}

void DifferencePages::remember(const PageFilter& filter, const Bookmark& bookmark) {
  const std::scoped_lock lock(mutex_);
  if (filter == filter_ && bookmark.offset > bookmarks_.back().offset) {
    bookmarks_.push_back(bookmark);
  }
}

}  // namespace rowdiff::ui
