#include "ui/difference_pages.h"

#include <algorithm>
#include <unordered_map>

#include "base/words.h"
#include "report/csv_field.h"
#include "report/html/rows_section.h"
#include "row/pairing.h"
#include "rowdiff/error.h"
#include "text/text_source.h"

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

// Turns the lines back into differences.
class LineReader {
 public:
  LineReader(const Source& csv, const Columns& columns)
      : csv_(csv), cells_(kFirstValueField + (2 * columns.size()) - columns.key_size()) {
    if (cells_.size() != csv.schema().columns.size()) {
      throw Error("the differences cannot be listed here", "download them as CSV");
    }
    for (std::size_t i = columns.key_size(); i < columns.size(); ++i) {
      places_.emplace(columns.names()[i], i);
      longest_name_ = std::max(longest_name_, columns.names()[i].size());
    }
  }

  // Valid until the next call.
  Difference read(const Row& line) {
    csv_.layout().split({&line, 1}, cells_.size(), cells_.data(), scratch_);
    for (Cell& cell : cells_) {
      cell = cell.null() ? cell : Cell::of(CsvFields::unguarded(cell.text()));
    }
    if (cells_[kKindField].text() == name_of(DiffKind::only_a)) {
      return {.kind = DiffKind::only_a, .a = cells_.data()};
    }
    if (cells_[kKindField].text() == name_of(DiffKind::only_b)) {
      return {.kind = DiffKind::only_b, .b = cells_.data()};
    }
    read_changes(cells_[kChangesField].text());
    return {.a = cells_.data(), .b = cells_.data(), .changed = changed_};
  }

  // Of the line that was read last. `lower` is in lower case.
  bool holds(std::string_view lower) const {
    const auto folded = [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; };
    return std::ranges::any_of(std::span(cells_).subspan(kFirstValueField), [&](const Cell& cell) {
      return !std::ranges::search(cell.text(), lower, {}, folded).empty();
    });
  }

 private:
  // A name may hold the bar that joins them, so the longest that fits is taken.
  void read_changes(std::string_view names) {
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
  }

  const Source& csv_;
  std::unordered_map<std::string_view, std::uint32_t> places_;
  std::size_t longest_name_ = 0;
  std::vector<Cell> cells_;
  Buffer scratch_;
  std::vector<std::uint32_t> changed_;
};

bool matches(const PageRequest& request, const Summary& summary, const Difference& difference) {
  return (request.kind.empty() || request.kind == name_of(difference.kind)) &&
         (!request.column ||
          std::ranges::count(difference.changed, summary.key.size() + *request.column) > 0);
}

}  // namespace

DifferencePage read_page(const std::string& csv, const Summary& summary, const PageRequest& request,
                         const std::stop_token& stop) {
  constexpr RowLimits kLimits{.bytes = 64'000, .value_width = 200};
  Observer deaf;
  const auto source = open_text(std::make_unique<Input>(csv), {.delimiter = ',', .skip = 0}, {}, deaf, stop);
  const Columns columns(pairing_of_lines(summary));
  LineReader reader(*source, columns);
  const std::string search = ascii_lower(request.search);
  const bool filtered = !request.kind.empty() || request.column || !search.empty();
  const auto is_wanted = [&](const Row& line) {
    return matches(request, summary, reader.read(line)) && (search.empty() || reader.holds(search));
  };
  const std::uint64_t end = request.first + request.size;

  DifferencePage page;
  const auto lines = source->read({.wanted = std::vector<bool>(source->schema().columns.size(), true)});
  std::uint64_t number = 0;
  for (Batch batch; (request.count || page.matches < end) && lines->read(batch, stop);) {
    for (const Row& line : batch.rows) {
      if (!filtered || is_wanted(line)) {
        if (page.matches >= request.first && page.matches < end) {
          page.rows += render_row(columns, reader.read(line), number, kLimits).html;
        }
        ++page.matches;
      }
      ++number;
    }
  }
  return page;
}

}  // namespace rowdiff::ui
