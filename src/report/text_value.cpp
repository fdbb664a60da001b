#include "report/text_value.h"

#include "report/ansi.h"
#include "report/glyph.h"
#include "report/put.h"

namespace rowdiff {
namespace {

constexpr std::string_view kNull = "NULL";

thread_local std::array<Buffer, 2> binary_spellings;  // by side

bool has_misleading_edges(std::string_view text) {
  return text.empty() || text.front() == ' ' || text.back() == ' ' || text.front() == '"' || text == kNull;
}

bool copy_if_ascii(char* to, std::string_view text) {
  return copy_if_plain(to, text, [](ByteVector bytes) { return (bytes < ' ') | (bytes == '\x7f'); });
}

// The usual case: short ASCII that stands as it is.
bool copy_if_bare(char* to, const Cell& cell, std::size_t width) {
  return cell.size <= width && cell.tag != Tag::blob && !has_misleading_edges(cell.text()) &&
         copy_if_ascii(to, cell.text());
}

// The next most usual: of short text that stands as it is, in any script. Nothing for other cells.
std::optional<std::size_t> bare_width(const Cell& cell, std::size_t most) {
  std::string_view text = cell.text();
  if (cell.size > most || cell.tag == Tag::blob || has_misleading_edges(text)) {
    return std::nullopt;
  }
  std::size_t width = 0;
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    if (!glyph.visible) {
      return std::nullopt;
    }
    width += glyph.width;
    text.remove_prefix(glyph.size);
  }
  return width;
}

Shown put_bare(char* to, const Cell& cell, std::size_t width) {
  return {.end = copy_padded(to, cell.data, cell.size), .width = width};
}

// Returns false, where it is not in quotes, on a glyph that needs them.
bool put_run(Shown& shown, std::string_view text, bool quoted) {
  if (!quoted && copy_if_ascii(shown.end, text)) {
    shown = {.end = shown.end + text.size(), .width = shown.width + text.size()};
    return true;
  }
  while (!text.empty()) {
    const Glyph glyph = first_glyph(text);
    if (!glyph.visible && !quoted) {
      return false;
    }
    if (quoted && (glyph.code == '"' || glyph.code == '\\')) {
      shown = {.end = put(shown.end, "\\"), .width = shown.width + 1};
    }
    const std::string_view bytes = text.substr(0, glyph.size);
    shown.end = glyph.visible ? copy_padded(shown.end, bytes.data(), bytes.size())
                              : put(shown.end, escape_first(text));
    shown.width += glyph.width;
    text.remove_prefix(glyph.size);
  }
  return true;
}

Shown put_excerpt(char* to, const Excerpt& excerpt, bool quoted, bool colour) {
  const std::string_view quote = quoted ? "\"" : "";
  Shown shown{.end = put(to, quote), .width = 2 * quote.size()};
  for (const Excerpt::Run& run : excerpt.runs()) {
    if (run.role == Excerpt::Role::left_out) {
      shown = {.end = put(shown.end, kEllipsis), .width = shown.width + 1};
      continue;
    }
    const bool marked = colour && run.role == Excerpt::Role::differing;
    shown.end = marked ? put(shown.end, ansi::kReverse) : shown.end;
    if (!put_run(shown, run.text, quoted)) {
      return put_excerpt(to, excerpt, true, colour);
    }
    shown.end = marked ? put(shown.end, ansi::kNoReverse) : shown.end;
  }
  shown.end = put(shown.end, quote);
  return shown;
}

Shown put_null(char* to) { return {.end = put(to, kNull), .width = kNull.size()}; }

bool needs_quotes(const Cell& cell) { return cell.tag != Tag::blob && has_misleading_edges(cell.text()); }

}  // namespace

Shown put_shown(char* to, const Cell& cell, std::size_t width) {
  if (copy_if_bare(to, cell, width)) [[likely]] {
    return {.end = to + cell.size, .width = cell.size};
  }
  if (cell.null()) {
    return put_null(to);
  }
  if (const auto bare = bare_width(cell, width)) {
    return put_bare(to, cell, *bare);
  }
  return put_excerpt(to, excerpt(spelled(cell, binary_spellings[0]), width), needs_quotes(cell), false);
}

Shown ShownPair::put(char* to, Side side) {
  const auto index = static_cast<std::size_t>(side);
  const Cell& cell = cells_.at(index);
  if (!colour_ && cells_.at(1 - index).size <= width_ && copy_if_bare(to, cell, width_)) [[likely]] {
    return {.end = to + cell.size, .width = cell.size};
  }
  if (cell.null()) {
    return put_null(to);
  }
  if (!colour_ && !bare_widths_) {
    bare_widths_ = {cells_[0].null() ? 0 : bare_width(cells_[0], width_),
                    cells_[1].null() ? 0 : bare_width(cells_[1], width_)};
  }
  if (bare_widths_ && bare_widths_->at(1 - index)) {
    if (const auto bare = bare_widths_->at(index)) {
      return put_bare(to, cell, *bare);
    }
  }
  if (!excerpts_) {
    excerpts_ =
        contrast(spelled(cells_[0], binary_spellings[0]), spelled(cells_[1], binary_spellings[1]), width_);
  }
  return put_excerpt(to, excerpts_->at(index), needs_quotes(cell), colour_);
}

}  // namespace rowdiff
