// Values. An input is two cells as TestCell spells them, a line each, and three bytes that choose their types
// and the options.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <charconv>
#include <map>
#include <optional>

#include "fuzz/harness.h"
#include "row/consistency.h"
#include "row/finding.h"
#include "row/unicode.h"
#include "row/value.h"
#include "rowdiff/error.h"

namespace rowdiff::test {
namespace {

constexpr std::array kTypes = {
    "untyped",     "quoting",        "text",    "char4",     "other",   "oracle",  "sqlite",
    "sqlite:text", "sqlite:numeric", "boolean", "integer",   "decimal", "float32", "float64",
    "binary",      "date",           "time",    "timestamp", "instant", "uuid",    "json"};
constexpr std::array kOptions = {"",
                                 "--by-value",
                                 "--trim all --ignore-case all --empty-is-null",
                                 "--by-value --decimal-comma-a",
                                 "--by-value --time-zone America/New_York",
                                 "--by-value --time-zone-a Australia/Lord_Howe",
                                 "--date-format-a %Y-%d-%m",
                                 "--date-format-b '%d %b %y %I:%M:%S %p %z'",
                                 "--tolerance v=0.01",
                                 "--tolerance v=5%",
                                 "--time-tolerance v=1.5s",
                                 "--type v=text",
                                 "--type v=number",
                                 "--type v=boolean",
                                 "--type v=timestamp --time-zone-a +09:00",
                                 "--type v=uuid",
                                 "--type v=json"};

struct Rules {
  CellRule rule;
  CellRule swapped;
};

// Nothing where the options do not suit the types.
const std::optional<Rules>& rules_for(const char* type_a, const char* type_b, const char* options) {
  static std::map<std::array<const char*, 3>, std::optional<Rules>> known;
  const auto [entry, is_new] = known.try_emplace({type_a, type_b, options});
  try {
    if (is_new) {
      const CellRule rule = pair_columns(type_a, type_b, options).columns[1].rule;
      entry->second = {rule, with_sides_swapped(rule)};
    }
  } catch (const Error&) {
    entry->second.reset();
  }
  return entry->second;
}

std::optional<long double> approximately(std::string_view text) {
  long double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() && read_number(text, false) ? std::optional(value)
                                                                               : std::nullopt;
}

// Rounding keeps order, so the library's reading is a measure for ours.
void check_order_of_decimals(std::string_view a, std::string_view b) {
  static const CellRule rule = pair_columns("decimal", "decimal").columns[1].rule;
  const std::optional<long double> number_a = approximately(a);
  const std::optional<long double> number_b = approximately(b);
  if (number_a && number_b && *number_a < *number_b) {
    require(form_of(rule, Side::a, TestCell(a)) < form_of(rule, Side::b, TestCell(b)),
            "keys are not in the order of their numbers");
  }
}

template <class Float>
bool is_shortest_spelling(std::string_view text) {
  Float value = 0;
  std::from_chars(text.begin(), text.end(), value);
  const std::optional<Number> number = read_number(text, false);
  return number && (!number->finite() || number == read_number(fmt::format("{}", value), false));
}

// Whether a source of this type can send the cell, as docs/dump-format.md spells the kinds.
bool can_send(std::string_view type, const SideTerms& side, const Cell& cell) {
  if (cell.tag == Tag::quoted_blank) {
    return type == "quoting" && cell.size == 0;
  }
  if (cell.tag >= Tag::integer && side.kind != Kind::dynamic) {
    return false;
  }
  const Kind kind = side.kind_of(cell.tag);
  const Value value({.side = side, .kind = kind, .target = target_of(kind)}, cell);
  switch (cell.null() ? Kind::text : kind) {
    case Kind::boolean: return value.is_boolean();
    case Kind::integer: return is_plain_integer(cell.text());
    case Kind::padded_text: return !cell.text().ends_with(' ') || count_characters(cell.text()) == side.width;
    case Kind::float32: return is_shortest_spelling<float>(cell.text());
    case Kind::float64: return is_shortest_spelling<double>(cell.text());
    case Kind::date: return value.is_time() && value.moment().clock == Moment::Clock::day;
    case Kind::timestamp: return value.is_time() && value.moment().clock == Moment::Clock::wall;
    case Kind::dynamic: return side.affinity < Affinity::numeric || !read_number(trimmed(cell.text()), true);
    default: return cell.null() || is_textual(kind) || value.type() != Value::Type::text;
  }
}

void check_values(FuzzedDataProvider choices) {
  const char* const options = choices.PickValueInArray(kOptions);
  const char* const type_b = choices.PickValueInArray(kTypes);
  const char* const type_a = choices.PickValueInArray(kTypes);
  const std::string text = choices.ConsumeRemainingBytesAsString();
  const std::size_t line_end = text.find('\n');
  const std::optional<Rules>& rules = rules_for(type_a, type_b, options);
  if (!rules) {
    return;
  }
  const Subject a(rules->rule, Side::a, text.substr(0, line_end));
  const Subject b(rules->rule, Side::b, line_end == std::string::npos ? text : text.substr(line_end + 1));
  const Terms& terms = rules->rule.terms();
  const std::string_view fault = fault_in(rules->rule, rules->swapped, a, b);
  // A dump can hold any other cell too, which must do no harm.
  if (!fault.empty() && can_send(type_a, terms.a, a.cell.cell()) &&
      can_send(type_b, terms.b, b.cell.cell())) {
    require(false,
            fmt::format("{}: {} {:?} against {} {:?} {}", fault, type_a, a.text, type_b, b.text, options));
  }
  if (rules->rule.compare(a.cell.cell(), b.cell.cell()) == Verdict::different) {
    const Finding finding = examine(terms, a.cell.cell(), b.cell.cell());
    require(finding.reason != Reason::none || finding.remedies.empty(), "a remedy has no reason");
    require(!finding.gap || !gap_in_words(*finding.gap, finding.gap_in_seconds).empty(),
            "a gap has no words");
  }
  check_order_of_decimals(a.text, b.text);
}

}  // namespace
}  // namespace rowdiff::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowdiff::test::check_values({data, size});
  return 0;
}
