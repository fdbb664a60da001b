// The format `text`: a line per changed cell, and a line per row without a partner.
//
//   diff     id  column  A        B
//   changed  4   amount  -1     → -2
//                note    NULL   → ""
//   only_a   7   amount=7.25  note=late
#include <algorithm>
#include <charconv>

#include "report/ansi.h"
#include "report/glyph.h"
#include "report/line_writer.h"
#include "report/put.h"
#include "report/text_table.h"
#include "report/text_value.h"

namespace rowdiff {
namespace {

constexpr std::size_t kNameWidth = 28;
constexpr std::size_t kKeyWidth = 40;
constexpr std::size_t kHeader = sizeof(TextTable::FieldHeader);
constexpr std::size_t kLast = TextTable::FieldHeader::kLast;

std::string shown_name(std::string_view name) { return printable(shortened(name, kNameWidth)); }

TextTable::Titles titles(const Columns& columns) {
  TextTable::Titles titles{.aligned = {"diff"}, .last = "  B"};
  for (const std::string& name : columns.names().first(columns.naming_size())) {
    titles.aligned.push_back(shown_name(name));
  }
  titles.aligned.insert(titles.aligned.end(), {"column", "A"});
  titles.last_of_short_lines = "values";
  return titles;
}

// Turns differences into the fields of a TextTable.
class TextLines final : public LineWriter {
 public:
  TextLines(const WriterSetup& setup, TextTable& table)
      : LineWriter(table), columns_(setup.columns), colour_(setup.colour) {
    kinds_.push_back(ansi::painted(name_of(DiffKind::only_a), ansi::kRed, colour_));
    kinds_.push_back(ansi::painted(name_of(DiffKind::only_b), ansi::kGreen, colour_));
    kinds_.push_back(ansi::painted(name_of(DiffKind::changed), ansi::kYellow, colour_));
    std::size_t widest_name = std::string_view("column").size();
    for (const std::string& name : columns_.names()) {
      const std::string shown = shown_name(name);
      names_.push_back(shown);
      name_widths_.push_back(display_width(shown));
      widest_name = std::max(widest_name, name_widths_.back());
    }
    // The keys' width is not known yet, so a usual one is set aside for them and for the kind.
    constexpr std::size_t kKindWidth = 9;
    constexpr std::size_t kUsualKeyWidth = 11;
    constexpr std::size_t kLeastRest = 48;
    constexpr std::size_t kMostRest = 400;
    const std::size_t start = kKindWidth + (kUsualKeyWidth * columns_.naming_size());
    rest_width_ = std::clamp(setup.line_width, start + kLeastRest, start + kMostRest) - start;
    constexpr std::size_t kBetween = 6;  // after the name, and around the arrow
    // One long value widens every line, so values get no more than a uuid needs, unless there is much room.
    constexpr std::size_t kUuidWidth = 36;
    value_width_ = std::clamp((rest_width_ - widest_name - kBetween) / 2, kLeastValueWidth,
                              std::max(kUuidWidth, rest_width_ / 3));
    line_bytes_ = (columns_.naming_size() + 1) * most_shown_bytes(kKeyWidth) +
                  (4 * most_shown_bytes(rest_width_ + kNameWidth));
  }

  void append(const Difference& difference, Buffer& lines) const override {
    char* to = put_kind_and_key(lines.room(line_bytes_), difference);
    if (difference.changed.empty()) {
      lines.set_end(put_row(to, difference));
      return;
    }
    lines.set_end(put_change(to, difference, difference.changed.front()));
    for (const std::uint32_t column : difference.changed.subspan(1)) {
      to = lines.room(line_bytes_);
      for (std::size_t i = 0; i <= columns_.naming_size(); ++i) {
        to = TextTable::end_field(to, to + kHeader, 0);
      }
      lines.set_end(put_change(to, difference, column));
    }
  }

 private:
  static constexpr std::size_t kLeastValueWidth = 20;

  char* put_style(char* to, std::string_view style) const { return colour_ ? put(to, style) : to; }

  char* put_kind_and_key(char* to, const Difference& difference) const {
    to = TextTable::end_field(to, kinds_.put(to + kHeader, static_cast<std::size_t>(difference.kind)),
                              name_of(difference.kind).size());
    for (std::size_t i = 0; i < columns_.naming_size(); ++i) {
      const Shown key = put_shown(to + kHeader, columns_.either(difference, i), kKeyWidth);
      to = TextTable::end_field(to, key.end, key.width);
    }
    return to;
  }

  char* put_change(char* to, const Difference& difference, std::size_t column) const {
    to = TextTable::end_field(to, names_.put(to + kHeader, column), name_widths_[column]);
    ShownPair pair(columns_.a(difference, column), columns_.b(difference, column), value_width_, colour_);
    const Shown a = pair.put(put_style(to + kHeader, ansi::kRed), Side::a);
    to = TextTable::end_field(to, put_style(a.end, ansi::kReset), a.width);
    const Shown b = pair.put(put_style(put(to + kHeader, "→ "), ansi::kGreen), Side::b);
    return TextTable::end_field(to, put(put_style(b.end, ansi::kReset), "\n"), kLast);
  }

  // As many values as fit the line, and at least one.
  char* put_row(char* field, const Difference& difference) const {
    constexpr std::size_t kMoreWidth = 10;
    const std::size_t first = columns_.naming_size();
    char* to = field + kHeader;
    std::size_t width = 0;
    for (std::size_t i = first; i < columns_.size(); ++i) {
      char* const name = i == first ? to : put(to, "  ");
      char* const value = put_style(put(names_.put(put_style(name, ansi::kDim), i), "="), ansi::kReset);
      const Shown shown = put_shown(value, columns_.either(difference, i), value_width_);
      width += static_cast<std::size_t>(name - to) + name_widths_[i] + 1 + shown.width;
      const bool too_wide = width + (i + 1 < columns_.size() ? kMoreWidth : 0) > rest_width_;
      // Characters without width take bytes all the same.
      const bool too_long = static_cast<std::size_t>(shown.end - field) > 2 * most_shown_bytes(rest_width_);
      if (i > first && (too_wide || too_long)) {
        to = put(std::to_chars(put(to, "  +"), to + kMoreWidth, columns_.size() - i).ptr, " more");
        break;
      }
      to = shown.end;
    }
    return TextTable::end_field(field, put(to, "\n"), kLast);
  }

  const Columns& columns_;
  bool colour_;
  Labels kinds_;
  Labels names_;
  std::vector<std::size_t> name_widths_;
  std::size_t rest_width_ = 0;  // of a line, after the key
  std::size_t value_width_ = 0;
  std::size_t line_bytes_ = 0;
};

class TextWriter final : public Writer {
 public:
  explicit TextWriter(const WriterSetup& setup)
      : table_(setup, titles(setup.columns)), lines_(setup, table_) {}

  std::unique_ptr<Draft> draft() override { return lines_.draft(); }
  void finish(const Summary& /*summary*/, std::uint64_t /*rows*/) override { table_.finish(); }

 private:
  TextTable table_;
  TextLines lines_;
};

}  // namespace

std::unique_ptr<Writer> text_writer(const WriterSetup& setup) { return std::make_unique<TextWriter>(setup); }

}  // namespace rowdiff
