#include "row/examiner.h"

#include <algorithm>

#include "row/hex.h"
#include "row/json_form.h"
#include "row/miscoding.h"
#include "row/notation.h"
#include "row/unicode.h"

namespace rowdiff {
namespace {

using Type = Value::Type;

constexpr std::array kSuspectSides = {Side::b, Side::a};  // B is more often the copy
// No number or date that a spelling option reads is longer.
constexpr std::size_t kMaxSpelled = 100;

std::string_view after_spaces(std::string_view text) {
  while (!text.empty() && is_space(first_character(text).code)) {
    text.remove_prefix(first_character(text).size);
  }
  return text;
}

bool same_without_spaces(std::string_view a, std::string_view b) {
  // Long values mostly start alike, and that is passed far more quickly by the byte.
  auto common = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  while (common > 0 && !is_ascii(a[common - 1])) {
    --common;
  }
  a.remove_prefix(common);
  b.remove_prefix(common);
  for (;;) {
    a = after_spaces(a);
    b = after_spaces(b);
    if (a.empty() || b.empty() || a[0] != b[0]) {
      return a.empty() && b.empty();
    }
    a.remove_prefix(1);
    b.remove_prefix(1);
  }
}

bool same_without_case(std::string_view a, std::string_view b) {
  const auto [in_a, in_b] =
      std::ranges::mismatch(a, b, [](char x, char y) { return (x | 0x20) == (y | 0x20); });
  if (in_a != a.end() && in_b != b.end() && ((*in_a | *in_b) & 0x80) == 0) {
    return false;
  }
  Buffer folded_a;
  Buffer folded_b;
  append_folded(a, folded_a);
  append_folded(b, folded_b);
  return folded_a.view() == folded_b.view();
}

bool may_be_number(std::string_view text) {
  return !text.empty() && text.size() <= kMaxSpelled && is_digit(text.back());
}

// 1/2/24 or 01-02-2024, perhaps with a time.
bool has_day_and_month_in_doubt(std::string_view text) {
  const std::string_view day = text.substr(0, text.substr(0, 11).find_first_of(" T,_"));
  const std::size_t mark = day.substr(0, 3).find_first_of("/-.");
  return day.size() >= 6 && day.size() <= 10 && mark != std::string_view::npos && mark > 0 &&
         std::ranges::count(day, day[mark]) == 2 &&
         std::ranges::count_if(day, is_digit) + 2 == std::ssize(day);
}

// 01/02/2024 and 02/01/2024.
bool swaps_day_and_month(std::string_view a, std::string_view b) {
  return a.size() > 5 && a.size() == b.size() && a.substr(0, 2) == b.substr(3, 2) &&
         a.substr(3, 2) == b.substr(0, 2) && a.substr(5) == b.substr(5);
}

bool may_be_named_date(std::string_view text) {
  return text.size() <= kMaxSpelled && std::ranges::count_if(text, is_digit) >= 3 &&
         (text.find(", ") != std::string_view::npos || (text.size() == 9 && text[2] == '-'));
}

using DateFormats = std::vector<std::shared_ptr<const DateFormat>>;

const DateFormats& common_date_formats() {
  static const auto common = [] {
    DateFormats formats;
    for (const char* letters :
         {"%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%m.%d.%Y", "%d/%m/%y", "%m/%d/%y", "%d.%m.%y",
          "%m/%d/%Y %I:%M:%S %p", "%m/%d/%Y %I:%M %p", "%b %d, %Y", "%d-%b-%y"}) {
      formats.push_back(std::make_shared<const DateFormat>(letters));
    }
    return formats;
  }();
  return common;
}

// Whoever wrote a format with a time has most likely got only its day wrong, so those with that time come
// first.
DateFormats formats_in_place_of(const DateFormat* given) {
  DateFormats formats;
  for (const std::shared_ptr<const DateFormat>& common : common_date_formats()) {
    if (given != nullptr && !given->time_letters().empty() && common->time_letters().empty()) {
      formats.push_back(
          std::make_shared<const DateFormat>(common->letters() + std::string(given->time_letters())));
    }
  }
  formats.insert(formats.end(), common_date_formats().begin(), common_date_formats().end());
  return formats;
}

}  // namespace

Finding Examiner::finding() && {
  if (values_.a.type() == Type::null || values_.b.type() == Type::null) {
    finding_.reason = against_null();
    return std::move(finding_);
  }
  if (!values_.equal() && (values_.measurable_numbers() || values_.measurable_times())) {
    finding_.gap = values_.gap();
    finding_.gap_in_seconds = values_.a.is_time();
  }
  for (const auto search :
       {&Examiner::spacing_or_case, &Examiner::spelling, &Examiner::bits_in_base_two,
        &Examiner::number_spelling, &Examiner::number_format, &Examiner::date_spelling, &Examiner::rounding,
        &Examiner::time_precision, &Examiner::time_offset, &Examiner::truncation, &Examiner::encoding,
        &Examiner::other_spelling, &Examiner::advice}) {
    finding_.reason = (this->*search)();
    if (finding_.reason != Reason::none) {
      break;
    }
  }
  if (finding_.reason >= Reason::bits_in_base_two && finding_.reason <= Reason::date_spelling) {
    finding_.gap.reset();
  }
  return std::move(finding_);
}

bool Examiner::offer(const Terms& terms, Remedy remedy) {
  if (judge(terms, a_, b_) == Verdict::different) {
    return false;
  }
  finding_.remedies.push_back(std::move(remedy));
  return true;
}

Leniency Examiner::to_read_as(Target target) const {
  if (!is_textual(kind(Side::a)) || !is_textual(kind(Side::b)) || terms_.leniency.type ||
      terms_.leniency.by_value) {
    return {};
  }
  return terms_.both_are(Kind::untyped) ? Leniency{.by_value = true} : Leniency{.type = target};
}

Reason Examiner::against_null() {
  const Side side = values_.a.type() == Type::null ? Side::b : Side::a;
  const std::string_view text = cell(side).text();
  if (offer({.empty_is_null = true}) ||
      (trimmed(text).empty() && (offer({.trim = true}) || offer({.trim = true, .empty_is_null = true})))) {
    return Reason::null_or_empty;
  }
  const bool means_null = text == "\\N" || text == "NA" || is_word(text, "null") || is_word(text, "none");
  return means_null && kind(side) == Kind::untyped ? Reason::null_spelling : Reason::none;
}

Reason Examiner::spacing_or_case() {
  if (either_is(Kind::binary) || a_.text() == b_.text()) {
    return Reason::none;
  }
  const std::string_view a = trimmed(a_.text());
  const std::string_view b = trimmed(b_.text());
  const bool has_spaces = a.size() != a_.size || b.size() != b_.size;
  if ((has_spaces && offer({.trim = true})) || same_without_spaces(a, b)) {
    if (finding_.remedies.empty()) {
      other_spelling();
    }
    return Reason::whitespace;
  }
  if (!same_without_case(a, b)) {
    return Reason::none;
  }
  if (!offer({.ignore_case = true})) {
    offer({.trim = true, .ignore_case = true});
  }
  return Reason::letter_case;
}

// Text against text that reads as the same value.
Reason Examiner::spelling() {
  if (!values_.equal()) {
    return Reason::none;
  }
  if (terms_.both_are(Kind::untyped)) {
    offer({.by_value = true});
  }
  if (values_.a.is_boolean() || values_.b.is_boolean()) {
    offer({.type = Target::boolean});
    return Reason::boolean_spelling;
  }
  offer({.type = values_.a.is_time() ? Target::moment : Target::number});
  return values_.a.is_time() ? Reason::date_spelling : Reason::number_spelling;
}

Reason Examiner::bits_in_base_two() {
  const auto spells_bits = [&](Side side) {
    return is_textual(kind(side)) && terms_.of(opposite(side)).notation == Notation::bits &&
           is_in_bits(cell(side).text(), cell(opposite(side)).text());
  };
  return std::ranges::any_of(kSuspectSides, spells_bits) ? Reason::bits_in_base_two : Reason::none;
}

Reason Examiner::number_format() {
  const auto formats = [&](Side side) {
    const Value& other = value(opposite(side));
    return value(side).type() == Type::text && other.type() == Type::number &&
           is_formatted(cell(side).text(), other.number(),
                        terms_.of(opposite(side)).notation == Notation::money);
  };
  return std::ranges::any_of(kSuspectSides, formats) ? Reason::number_format : Reason::none;
}

// Leading zeros, a decimal comma, or commas between thousands.
Reason Examiner::number_spelling() {
  if (!may_be_number(a_.text()) || !may_be_number(b_.text()) || values_.a.is_time() || values_.b.is_time()) {
    return Reason::none;
  }
  if (!values_.both_are(Type::number) && !terms_.leniency.type && offer({.type = Target::number})) {
    return Reason::number_spelling;
  }
  for (const Side side : kSuspectSides) {
    const std::string_view text = cell(side).text();
    const bool has_comma = text.find(',') != std::string_view::npos;
    if (!is_textual(kind(side)) || (!has_comma && (text.size() < 5 || text[text.size() - 4] != '.'))) {
      continue;
    }
    const Leniency leniency = to_read_as(Target::number);
    Terms terms = with(terms_, leniency);
    terms.of(side).decimal_comma = true;
    if (offer(terms, {.leniency = leniency, .option = Remedy::Option::decimal_comma, .side = side})) {
      return Reason::number_spelling;
    }
    Buffer bare;
    if (has_comma && value(opposite(side)).type() == Type::number && respell_number(text, ',', '.', bare) &&
        read_number(bare.view(), false) == value(opposite(side)).number()) {
      return Reason::number_spelling;
    }
  }
  return Reason::none;
}

Reason Examiner::date_spelling() {
  const auto is_unread = [&](Side side) {
    return value(side).type() == Type::text && is_textual(kind(side)) &&
           (has_day_and_month_in_doubt(cell(side).text()) || may_be_named_date(cell(side).text()));
  };
  const bool unread_a = is_unread(Side::a);
  const bool unread_b = is_unread(Side::b);
  const bool dates =
      (unread_a || values_.a.type() == Type::moment) && (unread_b || values_.b.type() == Type::moment);
  if (!dates || (!unread_a && !unread_b)) {
    return Reason::none;
  }
  const Leniency leniency = to_read_as(Target::moment);
  Terms terms = with(terms_, leniency);
  Remedy remedy{.leniency = leniency, .option = Remedy::Option::date_format};
  if (unread_a != unread_b) {
    remedy.side = unread_a ? Side::a : Side::b;
  }
  for (const std::shared_ptr<const DateFormat>& format :
       formats_in_place_of(terms_.of(remedy.side.value_or(Side::b)).date_format.get())) {
    terms.a.date_format = unread_a ? format : terms.a.date_format;
    terms.b.date_format = unread_b ? format : terms.b.date_format;
    remedy.value = format->letters();
    if (std::ranges::count(finding_.remedies, remedy) == 0) {
      offer(terms, remedy);
    }
  }
  return finding_.remedies.empty() ? Reason::none : Reason::date_spelling;
}

Reason Examiner::truncation() {
  const bool a_is_shorter = a_.size < b_.size;
  const std::string_view shorter = a_is_shorter ? a_.text() : b_.text();
  const std::string_view longer = a_is_shorter ? b_.text() : a_.text();
  // 12 is not 123 cut short, but 12.34 may be 12.3456.
  const bool magnitudes_differ =
      values_.both_are(Type::number) && values_.a.number().point != values_.b.number().point;
  const auto is_start = [](std::string_view start, std::string_view whole) {
    return !start.empty() && start.size() < whole.size() && whole.starts_with(start);
  };
  const bool has_bytes = values_.both_are(Type::text) || values_.both_are(Type::binary);
  const bool cut = has_bytes ? is_start(values_.a.bytes(), values_.b.bytes()) ||
                                   is_start(values_.b.bytes(), values_.a.bytes())
                             : !magnitudes_differ && is_start(shorter, longer);
  return cut ? Reason::truncation : Reason::none;
}

Reason Examiner::encoding() {
  if (either_is(Kind::binary) || !is_miscoded(a_.text(), b_.text())) {
    return Reason::none;
  }
  for (const Side side : kSuspectSides) {
    if (kind(side) == Kind::untyped && !is_utf8(cell(side).text())) {
      for (const std::string_view name : encodings_between(cell(side).text(), cell(opposite(side)).text())) {
        finding_.remedies.push_back(
            {.option = Remedy::Option::encoding, .side = side, .value = std::string(name)});
      }
    }
  }
  return Reason::encoding;
}

// Values that only --type reads.
Reason Examiner::other_spelling() {
  const auto may_be_uuid = [](const Cell& cell) {
    return cell.size == kUuidSize || cell.size == 32 || cell.size == 36;
  };
  const auto may_be_json = [](const Cell& cell) {
    return cell.text().starts_with('{') || cell.text().starts_with('[');
  };
  if (terms_.leniency.type) {
    return Reason::none;
  }
  if (may_be_uuid(a_) && may_be_uuid(b_) && offer({.type = Target::uuid})) {
    return Reason::uuid_spelling;
  }
  if (may_be_json(a_) && may_be_json(b_) && values_.both_are(Type::text) && offer({.type = Target::json})) {
    return Reason::json_spelling;
  }
  // 20240131 is read as a number where nothing says otherwise.
  if (values_.a.is_time() != values_.b.is_time() && offer({.type = Target::moment})) {
    return Reason::date_spelling;
  }
  return Reason::none;
}

// Cells that could not be read as they were meant, so that nobody knows whether they differ.
Reason Examiner::advice() {
  for (const Side side : kSuspectSides) {
    if (value(side).type() != Type::text) {
      continue;
    }
    if ((either_is(Kind::json) || terms_.leniency.type == Target::json) &&
        is_too_deep_json(cell(side).text())) {
      return Reason::deep_json;
    }
    if (has_day_and_month_in_doubt(cell(side).text()) &&
        (value(opposite(side)).type() == Type::moment || swaps_day_and_month(a_.text(), b_.text()))) {
      return Reason::unread_date;
    }
    if (kind(side) == Kind::untyped && !is_utf8(cell(side).text())) {
      return Reason::not_utf8;
    }
  }
  return Reason::none;
}

}  // namespace rowdiff
