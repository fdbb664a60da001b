#include "report/excerpt.h"

#include <algorithm>

#include "report/glyph.h"
#include "report/put.h"

namespace rowdiff {
namespace {

using Role = Excerpt::Role;

struct Fit {
  std::size_t size = 0;
  std::size_t width = 0;

  // A glyph without width counts as one, so that the bytes are bounded too.
  bool take(const Glyph& glyph, std::size_t most) {
    const std::size_t wider = width + std::max<std::size_t>(glyph.width, 1);
    if (wider > most) {
      return false;
    }
    size += glyph.size;
    width = wider;
    return true;
  }
};

Fit fit_start(std::string_view text, std::size_t width) {
  Fit fit;
  while (fit.size < text.size() && fit.take(first_glyph(text.substr(fit.size)), width)) {
  }
  return fit;
}

Fit fit_end(std::string_view text, std::size_t width) {
  Fit fit;
  while (fit.size < text.size()) {
    const std::string_view rest = text.substr(0, text.size() - fit.size);
    if (!fit.take(is_printable_ascii(rest.back()) ? Glyph{} : last_glyph(rest), width)) {
      break;
    }
  }
  return fit;
}

// Text whose width is known, or known to be too much.
struct ExcerptPart {
  ExcerptPart(std::string_view whole, std::size_t most) : text(whole) {
    const Fit fit = fit_start(text, most);
    width = fit.size == text.size() ? fit.width : most + 1;
  }

  std::string_view text;
  std::size_t width;
};

// Where the part is wider than `width`, keeps `start_thirds` of that at its start and the rest at its end.
void add_part(Excerpt& shown, const ExcerptPart& part, Role role, std::size_t width,
              std::size_t start_thirds) {
  if (part.width <= width) {
    shown.add(part.text, role);
    return;
  }
  const std::size_t start_width = (width - 1) * start_thirds / 3;
  const std::size_t start = fit_start(part.text, start_width).size;
  const std::size_t end = part.text.size() - fit_end(part.text.substr(start), width - 1 - start_width).size;
  shown.add(part.text.substr(0, start), role);
  shown.add(part.text.substr(start, end - start), Role::left_out);
  shown.add(part.text.substr(end), role);
}

bool inside_character(std::string_view text, std::size_t at) {
  return at < text.size() && continues_character(text[at]);
}

constexpr std::size_t kWord = sizeof(std::uint64_t);

bool same_word(const char* a, const char* b) { return load<std::uint64_t>(a) == load<std::uint64_t>(b); }

std::size_t common_start(std::string_view a, std::string_view b) {
  const std::size_t most = std::min(a.size(), b.size());
  std::size_t size = 0;
  while (size + kWord <= most && same_word(&a[size], &b[size])) {
    size += kWord;
  }
  while (size < most && a[size] == b[size]) {
    ++size;
  }
  for (int step = 0; step < 3 && size > 0 && (inside_character(a, size) || inside_character(b, size));
       ++step) {
    --size;
  }
  return size;
}

std::size_t common_end(std::string_view a, std::string_view b) {
  const std::size_t most = std::min(a.size(), b.size());
  std::size_t size = 0;
  while (size + kWord <= most && same_word(&a[a.size() - size - kWord], &b[b.size() - size - kWord])) {
    size += kWord;
  }
  while (size < most && a[a.size() - size - 1] == b[b.size() - size - 1]) {
    ++size;
  }
  for (int step = 0; step < 3 && inside_character(a, a.size() - size); ++step) {
    --size;
  }
  return size;
}

}  // namespace

Excerpt excerpt(std::string_view text, std::size_t width) {
  Excerpt shown;
  add_part(shown, ExcerptPart(text, width), Role::same, width, 2);
  return shown;
}

std::array<Excerpt, 2> contrast(std::string_view a, std::string_view b, std::size_t width) {
  // The same text can differ, by its type or time zone, and then all of it does.
  const bool alike = a == b;
  const std::size_t start = alike ? 0 : common_start(a, b);
  const std::size_t end = alike ? 0 : common_end(a.substr(start), b.substr(start));
  const ExcerptPart before(a.substr(0, start), width);
  const ExcerptPart after(a.substr(a.size() - end), width);
  const std::array middles = {ExcerptPart(a.substr(start, a.size() - start - end), width),
                              ExcerptPart(b.substr(start, b.size() - start - end), width)};

  // Both sides get the same context, which is sure of a quarter of the width at either end.
  const std::size_t least_after = std::min(after.width, width / 4);
  const std::size_t middle_width = std::min(std::max(middles[0].width, middles[1].width),
                                            width - std::min(before.width, width / 4) - least_after);
  const std::size_t context = width - middle_width;
  const std::size_t before_width = std::min(before.width, context - std::min(after.width, context / 2));

  std::array<Excerpt, 2> shown;
  for (std::size_t side = 0; side < shown.size(); ++side) {
    add_part(shown.at(side), before, Role::same, before_width, 0);
    add_part(shown.at(side), middles.at(side), Role::differing, middle_width, 2);
    add_part(shown.at(side), after, Role::same, context - before_width, 3);
  }
  return shown;
}

std::string shortened(std::string_view text, std::size_t width) {
  const Excerpt shown = excerpt(text, width);
  std::string result;
  for (const Excerpt::Run& run : shown.runs()) {
    result += run.role == Role::left_out ? kEllipsis : run.text;
  }
  return result;
}

std::string_view spelled(const Cell& cell, Buffer& scratch) {
  if (cell.tag != Tag::blob) {
    return cell.text();
  }
  scratch.clear();
  scratch.set_end(put_hex(scratch.room((2 * std::size_t{cell.size}) + 2), cell.text()));
  return scratch.view();
}

}  // namespace rowdiff
