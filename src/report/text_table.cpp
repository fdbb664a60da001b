#include "report/text_table.h"

#include <algorithm>
#include <cstring>

#include "report/ansi.h"
#include "report/glyph.h"

namespace rowdiff {
namespace {

constexpr std::size_t kColumnGap = 2;

// Like `copy_padded`, it overwrites the padding.
char* put_spaces(char* to, std::size_t count) {
  constexpr std::size_t kStep = 32;
  for (std::size_t done = 0; done < count; done += kStep) {
    std::memset(to + done, ' ', kStep);
  }
  return to + count;
}

}  // namespace

// Pads fields to their widths. They may arrive cut at any place.
class TextTable::Aligner final : public ByteSink {
 public:
  Aligner(const std::vector<std::size_t>& widths, ByteSink& sink) : widths_(widths), sink_(sink) {}

  void write(std::string_view fields) override {
    pending_.append(fields);
    const char* from = pending_.data();
    const char* const end = pending_.end();
    while (static_cast<std::size_t>(end - from) >= sizeof(FieldHeader)) {
      const auto field = load<FieldHeader>(from);
      if (static_cast<std::size_t>(end - from) < sizeof field + field.size) {
        break;
      }
      const bool last = field.width == FieldHeader::kLast;
      const std::size_t spaces = last ? 0 : widths_[column_] - field.width + kColumnGap;
      column_ = last ? 0 : column_ + 1;
      char* const to = copy_padded(text_.room(field.size + spaces), from + sizeof field, field.size);
      text_.set_end(put_spaces(to, spaces));
      from += sizeof field + field.size;
    }
    pending_.set_end(std::copy(from, end, pending_.data()));
    sink_.write(text_.view());
    text_.clear();
  }

 private:
  const std::vector<std::size_t>& widths_;
  ByteSink& sink_;
  Buffer pending_;
  Buffer text_;
  std::size_t column_ = 0;
};

TextTable::TextTable(const WriterSetup& setup, Titles titles)
    : sink_(setup.sink),
      titles_(std::move(titles)),
      colour_(setup.colour),
      at_once_(setup.at_once),
      spool_(setup.temp_dir) {
  for (const std::string& title : titles_.aligned) {
    widths_.push_back(display_width(title));
  }
}

void TextTable::write(std::string_view lines) {
  const bool grew = measure(lines);
  if (!at_once_) {
    spool_.write(lines);
    return;
  }
  if (grew) {
    write_titles();
  }
  Aligner(widths_, sink_).write(lines);
}

void TextTable::finish() {
  if (!at_once_ && most_fields_ > 0) {
    write_titles();
    Aligner aligner(widths_, sink_);
    spool_.copy_to(aligner);
  }
}

bool TextTable::measure(std::string_view lines) {
  bool grew = false;
  std::size_t column = 0;
  for (std::size_t at = 0; at < lines.size();) {
    const auto field = load<FieldHeader>(&lines[at]);
    at += sizeof field + field.size;
    if (field.width == FieldHeader::kLast) {
      column = 0;
      continue;
    }
    if (field.width > widths_[column] || column >= most_fields_) {
      widths_[column] = std::max<std::size_t>(widths_[column], field.width);
      most_fields_ = std::max(most_fields_, column + 1);
      grew = true;
    }
    ++column;
  }
  return grew;
}

void TextTable::write_titles() {
  std::string line;
  for (std::size_t i = 0; i < most_fields_; ++i) {
    const std::string& title = titles_.aligned[i];
    line.append(title).append(widths_[i] - display_width(title) + kColumnGap, ' ');
  }
  line += most_fields_ == widths_.size() ? titles_.last : titles_.last_of_short_lines;
  line.erase(line.find_last_not_of(' ') + 1);
  sink_.write(ansi::painted(line, ansi::kBold, colour_) + '\n');
}

}  // namespace rowdiff
