#include "row/finding.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "row/examiner.h"

namespace rowdiff {
namespace {

struct Wording {
  std::string_view cause;
  std::string_view words;
};

constexpr std::array<Wording, static_cast<std::size_t>(Reason::none) + 1> kWordings = {{
    {"whitespace", "only in white space"},
    {"letter_case", "only in letter case"},
    {"null_or_empty", "only as NULL against empty text"},
    {"number_spelling",
     "only in that the bits are written in base 2; a --query that casts them to text matches that"},
    {"number_spelling",
     "only in that one side formats the number, as an export of money does; a --query that gives both the "
     "same form matches it"},
    {"number_spelling", "only in how the number is written"},
    {"date_spelling", "only in how the date or time is written"},
    {"rounding", "only by rounding"},
    {"time_precision", "only in the precision of the time"},
    {"time_offset", "by the offset of a time zone"},
    {"truncation", "in that one side is cut short"},
    {"encoding", "only in how the characters are encoded"},
    {"", "only in how true and false are written"},
    {"", "only in how the uuid is written"},
    {"", "only in how the JSON is written"},
    {"", "as text, since the JSON is nested too deeply to be compared by its structure"},
    {"", "as NULL against a word for it, which --null can name"},
    {"", "in a date that is read only once --date-format tells the day from the month"},
    {"", "in bytes that are not UTF-8, whose encoding --encoding can name"},
    {"", ""},
}};

}  // namespace

std::string_view cause_name(Reason reason) { return kWordings.at(static_cast<std::size_t>(reason)).cause; }

std::string_view words_for(Reason reason) { return kWordings.at(static_cast<std::size_t>(reason)).words; }

Finding examine(const Terms& terms, const Cell& a, const Cell& b) { return Examiner(terms, a, b).finding(); }

std::string gap_in_words(double gap, bool in_seconds) {
  double size = std::abs(gap);
  if (size == 0 || std::isinf(size)) {
    return size == 0 ? "under 1e-323" : "over 1e+308";
  }
  if (!in_seconds) {
    return fmt::format("{:.15g}", size);
  }
  std::string words;
  for (const auto& [unit, name] : {std::pair(86'400, "d"), {3600, "h"}, {60, "min"}}) {
    if (size >= unit) {
      words += fmt::format(" {:.0f} {}", std::floor(size / unit), name);
      size = std::round(std::fmod(size, unit) * 1e6) / 1e6;
    }
  }
  if (size > 0) {
    const auto [scale, name] = size < 1e-3 ? std::pair(1e6, "us") : std::pair(1.0, "s");
    words += fmt::format(" {:.12g} {}", size * scale, name);
  }
  return words.substr(1);
}

}  // namespace rowdiff
