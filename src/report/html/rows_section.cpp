#include "report/html/rows_section.h"

#include <algorithm>
#include <vector>

#include "base/words.h"
#include "report/excerpt.h"
#include "report/glyph.h"
#include "report/html/summary_section.h"
#include "rows.html.h"

namespace rowdiff {
namespace {

Html marked(const Html& part) { return html("<mark>{}</mark>", part); }

// Text in which the characters that would not be seen stand out.
Html revealed(std::string_view text) {
  Html result;
  std::size_t plain = 0;
  while (plain < text.size()) {
    const Glyph glyph = first_glyph(text.substr(plain));
    if (glyph.visible) {
      plain += glyph.size;
      continue;
    }
    result += html(R"({}<i class="escape">{}</i>)", text.substr(0, plain), text.substr(plain, glyph.size));
    text.remove_prefix(std::exchange(plain, 0) + glyph.size);
  }
  return result += escaped(text);
}

Html dotted(std::string_view spaces) {
  return spaces.empty() ? Html{} : html(R"(<i class="space">{}</i>)", spaces);
}

Html value(const Cell& cell, std::string_view text, const Excerpt& excerpt) {
  if (text.empty()) {
    return html(R"(<i class="none">{}</i>)", cell.null() ? "NULL" : "empty");
  }
  // Spaces before `inner_start` or from `inner_end` on are the outer ones.
  const std::size_t inner_start = std::min(text.find_first_not_of(' '), text.size());
  const std::size_t inner_end = std::max(text.find_last_not_of(' ') + 1, inner_start);
  Html result;
  std::size_t at = 0;
  for (const Excerpt::Run& run : excerpt.runs()) {
    const std::size_t start = std::clamp(inner_start, at, at + run.text.size()) - at;
    const std::size_t end = std::clamp(inner_end, at, at + run.text.size()) - at;
    at += run.text.size();
    if (run.role == Excerpt::Role::left_out) {
      result += html(R"(<i class="gap">{}</i>)", kEllipsis);
      continue;
    }
    const Html part = html("{}{}{}", dotted(run.text.substr(0, start)),
                           revealed(run.text.substr(start, end - start)), dotted(run.text.substr(end)));
    result += run.role == Excerpt::Role::differing ? marked(part) : part;
  }
  return result;
}

// End tags that HTML does not require are left out, to make room for more rows.
class RowRenderer {
 public:
  RowRenderer(const Columns& columns, const Difference& difference, RowLimits limits)
      : columns_(columns), difference_(difference), limits_(limits) {}

  RenderedRow render(std::uint64_t number) {
    const Html key = key_cells();
    used_ = key.size() + kFrameBytes;
    RenderedRow row;
    Html lines;
    Html toggle;
    if (difference_.kind == DiffKind::changed) {
      row.changes_shown = add_changes(lines);
      toggle = add_unchanged(lines, row.changes_shown);
    } else {
      lines = whole_row();
    }
    row.html =
        html(R"(<tbody class="{}" id="r{}"><tr class="row"><th colspan="3">{} <span>{}</span>{}{}{})",
             name_of(difference_.kind), number, kind_badge(difference_.kind), key, toggle, lines, Html{"\n"});
    return row;
  }

 private:
  static constexpr std::size_t kFrameBytes = 200;
  static constexpr std::size_t kLeastKeyWidth = 36;  // holds a uuid

  std::string name(std::size_t column) const {
    constexpr std::size_t kMostNameWidth = 60;
    return shortened(columns_.names()[column],
                     std::clamp(limits_.value_width, kLeastKeyWidth, kMostNameWidth));
  }

  Html plain_value(const Cell& cell) {
    const std::string_view text = spelled(cell, scratch_[0]);
    return value(cell, text, excerpt(text, std::max(limits_.value_width, kLeastKeyWidth)));
  }

  // Adds the part if it fits, or if it is the first.
  bool add(Html& parts, const Html& part) {
    if (parts.size() > 0 && used_ + part.size() > limits_.bytes) {
      return false;
    }
    used_ += part.size();
    parts += part;
    return true;
  }

  // The names and values of the columns from `first` to `end`.
  Html pairs(std::size_t first, std::size_t end) {
    Html all;
    for (std::size_t i = first; i < end; ++i) {
      const Html pair = html("<small>{}</small> {}", name(i), plain_value(columns_.either(difference_, i)));
      if (!add(all, end - first == 1 ? pair : html(R"(<span class="pair">{}</span>)", pair))) {
        return all += html("<small>and {} more</small>", grouped(end - i));
      }
    }
    return all;
  }

  Html key_cells() { return pairs(0, columns_.naming_size()); }

  Html whole_row() {
    const Html present = html("<td>{}", pairs(columns_.naming_size(), columns_.size()));
    const Html absent = html(R"(<td class="aside">no such row)");
    const bool in_a = difference_.kind == DiffKind::only_a;
    return html(R"(<tr><td class="aside">whole row{}{})", in_a ? present : absent, in_a ? absent : present);
  }

  Html change(std::size_t column) {
    const std::array cells = {columns_.a(difference_, column), columns_.b(difference_, column)};
    const std::array texts = {spelled(cells[0], scratch_[0]), spelled(cells[1], scratch_[1])};
    const std::array<Excerpt, 2> excerpts = contrast(texts[0], texts[1], limits_.value_width);
    Html line = html(R"(<tr data-c="{}"><th>{})", column - columns_.key_size(), name(column));
    for (std::size_t side = 0; side < cells.size(); ++side) {
      const Html shown = value(cells.at(side), texts.at(side), excerpts.at(side));
      line += html("<td>{}", texts.at(side).empty() ? marked(shown) : shown);
    }
    return line;
  }

  std::size_t add_changes(Html& lines) {
    std::size_t shown = 0;
    while (shown < difference_.changed.size() && add(lines, change(difference_.changed[shown]))) {
      ++shown;
    }
    if (shown < difference_.changed.size()) {
      lines += html(R"(<tr><td class="aside" colspan="3">and {})",
                    counted(difference_.changed.size() - shown, "more changed column"));
    }
    return shown;
  }

  // Returns what unfolds them.
  Html add_unchanged(Html& lines, std::size_t changes_shown) {
    if (changes_shown < difference_.changed.size()) {
      return {};
    }
    std::vector<bool> changed(columns_.size());
    for (const std::uint32_t column : difference_.changed) {
      changed[column] = true;
    }
    const std::size_t unchanged = columns_.size() - columns_.key_size() - changes_shown;
    std::size_t shown = 0;
    for (std::size_t i = columns_.key_size(); i < columns_.size(); ++i) {
      if (changed[i]) {
        continue;
      }
      if (!add(lines,
               html(R"(<tr class="same"><th>{}<td>{}<td>{})", name(i),
                    plain_value(columns_.a(difference_, i)), plain_value(columns_.b(difference_, i))))) {
        break;
      }
      ++shown;
    }
    if (shown == 0) {
      return {};
    }
    if (shown < unchanged) {
      lines +=
          html(R"(<tr class="same"><td class="aside" colspan="3">and {} more)", grouped(unchanged - shown));
    }
    return html(R"(<label><input type="checkbox">{} unchanged</label>)", grouped(unchanged));
  }

  const Columns& columns_;
  const Difference& difference_;
  RowLimits limits_;
  std::size_t used_ = 0;
  std::array<Buffer, 2> scratch_;
};

}  // namespace

RenderedRow render_row(const Columns& columns, const Difference& difference, std::uint64_t number,
                       RowLimits limits) {
  return RowRenderer(columns, difference, limits).render(number);
}

std::string key_in_words(const Columns& columns, const Difference& difference) {
  constexpr std::size_t kMostColumns = 2;
  constexpr std::size_t kWidth = 24;
  Buffer scratch;
  std::string words;
  for (std::size_t i = 0; i < std::min(columns.key_size(), kMostColumns); ++i) {
    const Cell cell = columns.either(difference, i);
    words += fmt::format("{}{} {}", i == 0 ? "" : ", ", shortened(columns.names()[i], kWidth),
                         cell.null() ? "NULL" : shortened(spelled(cell, scratch), kWidth));
  }
  return words;
}

Html rows_section(const Summary& summary, const Html& note, const Html& rows) {
  const auto title = [](Side side, const SideSummary& about) {
    constexpr std::size_t kWidth = 44;
    return html("{} {}", side_badge(side), shortened(about.source, kWidth));
  };
  return filled(assets::kRowsHtml, {{"note", note},
                                    {"side_a", title(Side::a, summary.a)},
                                    {"side_b", title(Side::b, summary.b)},
                                    {"rows", rows}});
}

}  // namespace rowdiff
