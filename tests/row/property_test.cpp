#include <doctest/doctest.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "row/column.h"
#include "row/consistency.h"
#include "row/equality.h"
#include "row/finding.h"
#include "support/share.h"

namespace rowdiff {
namespace {

using Texts = std::vector<std::string>;

class Random {
 public:
  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t end) { return bits() % end; }
  // Of every size, so that each length of form occurs.
  std::int64_t integer() { return static_cast<std::int64_t>(bits()) >> below(64); }
  std::string text(std::string_view alphabet, std::size_t longest) {
    std::string result(below(longest + 1), ' ');
    std::ranges::generate(result, [&] { return alphabet[below(alphabet.size())]; });
    return result;
  }

 private:
  std::mt19937_64 engine_{20'240'131};
};

// The forms of distinct values in ascending order ascend, and none is the start of the next.
void check_ascending(std::string_view type_a, std::string_view type_b, const Texts& values) {
  const CellRule rule = pair_columns(type_a, type_b).columns[1].rule;
  for (std::size_t i = 1; i < values.size(); ++i) {
    const std::string before = form_of(rule, Side::a, TestCell(values[i - 1]));
    const std::string after = form_of(rule, Side::a, TestCell(values[i]));
    if (before >= after || after.starts_with(before)) {
      FAIL(fmt::format("{} does not sort before {} as {}", values[i - 1], values[i], type_a));
    }
  }
  CHECK(values.size() > 1);
}

template <class T>
Texts spelled(const std::set<T>& values, auto spell) {
  Texts texts = {"NULL"};
  std::ranges::transform(values, std::back_inserter(texts), spell);
  return texts;
}

TEST_CASE("key order is the order of values") {
  Random random;
  std::set<std::int64_t> integers;
  std::set<double> doubles = {-HUGE_VAL, 0, HUGE_VAL};
  std::set<std::pair<std::int64_t, std::size_t>> instants;
  std::set<std::string> texts;
  for (int i = 0; i < 5000; ++i) {
    integers.insert(random.integer());
    if (const auto any = std::bit_cast<double>(random.bits()); !std::isnan(any)) {
      doubles.insert({any, static_cast<double>(random.integer()) / 1000});
    }
    instants.emplace(random.integer() % 30'000'000'000, random.below(3) * random.below(500'000));
    texts.insert(random.text(std::string_view("\0\1\2a\xff", 5), i % 2 == 0 ? 4 : 70));
  }
  const auto plainly = [](const auto& value) { return fmt::format("{}", value); };
  check_ascending("integer", "integer", spelled(integers, plainly));
  check_ascending("untyped", "untyped", spelled(integers, plainly));
  check_ascending("sqlite:int", "untyped",
                  spelled(integers, [](auto n) { return fmt::format("int:{}", n); }));
  check_ascending("decimal", "decimal", spelled(integers, [](auto n) { return fmt::format("{}e-9", n); }));
  check_ascending("float64", "decimal", spelled(doubles, plainly));
  check_ascending("float64", "integer", spelled(doubles, plainly));
  check_ascending("text", "untyped", spelled(texts, plainly));
  check_ascending("binary", "binary", spelled(texts, plainly));
  check_ascending("timestamp", "instant", spelled(instants, [](const auto& instant) {
                    return fmt::format("{:%Y-%m-%d %H:%M:%S}.{:06}", fmt::gmtime(instant.first),
                                       instant.second);
                  }));
}

TEST_CASE("key order at the edges") {
  check_ascending("decimal", "decimal",
                  {"NULL",
                   "-Infinity",
                   "-1e999999999",
                   "-10000000000000000000",
                   "-9999999999999999999.5",
                   "-9223372036854775808",
                   "-1.01",
                   "-1",
                   "-1e-999999999",
                   "0",
                   "1e-999999999",
                   "1e-121",
                   "1e-120",
                   "0.1",
                   "0.101",
                   "1",
                   "127",
                   "127.5",
                   "128",
                   "9223372036854775807",
                   "9223372036854775808",
                   "9999999999999999999",
                   "10000000000000000000",
                   "1e118",
                   "1e119",
                   "1e120",
                   "Infinity",
                   "NaN"});
  check_ascending("untyped", "untyped",
                  {"NULL", "-3", "9", "10", "123456789012345678901234", "", "-0", "007", "1.5", "a"});
  check_ascending("text", "untyped", {"", "-3", "10", "9"});
  check_ascending("sqlite:varchar(5)", "untyped", {"", "-3", "10", "9"});
  check_ascending("date", "date",
                  {"-infinity", "0000-00-00", "4000-01-01 BC", "0001-12-31 BC", "0001-01-01", "1969-12-31",
                   "1970-01-01", "2106-02-07", "2106-02-08", "5874897-12-31", "infinity"});
  check_ascending("time", "time",
                  {"-100:00:00", "-0:00:01", "-0:00:00.51", "-0:00:00.5", "0:00:00", "9:00:00", "10:00:00"});
  CHECK(form_of(CellRule(), Side::a, TestCell("1099511627775")).size() == 7);
}

TEST_CASE("a float equals its spellings, and one changed bit is a difference") {
  Random random;
  const CellRule wide = pair_columns("float64", "untyped").columns[1].rule;
  const CellRule narrow = pair_columns("float32", "float64").columns[1].rule;
  const auto verdict = [](const CellRule& rule, const std::string& a, const std::string& b) {
    const bool same = rule.compare(TestCell(a).cell(), TestCell(b).cell()) == Verdict::equal;
    INFO(a, " against ", b);
    REQUIRE(same == (form_of(rule, Side::a, TestCell(a)) == form_of(rule, Side::b, TestCell(b))));
    return same;
  };
  for (int i = 0; i < 3000; ++i) {
    const std::uint64_t bits = random.bits();
    const auto value = std::bit_cast<double>(bits);
    const auto other =
        std::bit_cast<double>(bits ^ (std::uint64_t{1} << (i % 2 == 0 ? 0 : random.below(64))));
    if (std::isfinite(value)) {
      CHECK(verdict(wide, fmt::format("{}", value), fmt::format("{:.{}e}", value, 16 + random.below(30))));
      CHECK_FALSE(verdict(wide, fmt::format("{}", value), fmt::format("{}", other)));
    }
    if (const auto single = std::bit_cast<float>(static_cast<std::uint32_t>(bits)); std::isfinite(single)) {
      CHECK(verdict(narrow, fmt::format("{}", single), fmt::format("{}", double{single})));
      CHECK_FALSE(
          verdict(narrow, fmt::format("{}", single), fmt::format("{}", std::nextafter(single, 0.0F))));
    }
  }
}

TEST_CASE("one changed bit in a cell is a difference") {
  for (const auto& [type, text] :
       std::vector<std::pair<std::string_view, std::string>>{{"text", "a text of more than thirty-two bytes"},
                                                             {"integer", "-1234567890123456789"},
                                                             {"decimal", "12345678901234567890.125"},
                                                             {"timestamp", "2021-12-13 14:15:16.125"},
                                                             {"time", "-114:15:16.125"},
                                                             {"uuid", "01234567-8901-2345-6789-012345678901"},
                                                             {"json", R"({"a":[12,true,"x"]})"}}) {
    const CellRule rule = pair_columns(type, "untyped").columns[1].rule;
    for (std::size_t bit = 0; bit < 8 * text.size(); ++bit) {
      std::string changed = text;
      changed[bit / 8] = static_cast<char>(changed[bit / 8] ^ (1 << (bit % 8)));
      // ISO 8601 allows a comma before the fraction.
      const bool respelled = type.starts_with("time") && text[bit / 8] == '.' && changed[bit / 8] == ',';
      INFO(changed);
      CHECK((rule.compare(TestCell(text).cell(), TestCell(changed).cell()) == Verdict::equal) == respelled);
      CHECK((form_of(rule, Side::a, TestCell(text)) == form_of(rule, Side::b, TestCell(changed))) ==
            respelled);
    }
  }
}

TEST_CASE("a tolerance agrees with integer arithmetic") {
  Random random;
  for (int i = 0; i < 2000; ++i) {
    const std::int64_t a = random.integer() % 1'000'000'000'000;
    const std::int64_t gap = random.integer() % 1'000'000;
    const std::int64_t limit =
        std::max<std::int64_t>(0, std::abs(gap) + static_cast<std::int64_t>(random.below(3)) - 1);
    Terms terms;
    terms.tolerance.absolute = {.digits = limit, .exponent = -7};
    const Verdict verdict = judge(terms, TestCell(fmt::format("{}e-7", a)).cell(),
                                  TestCell(fmt::format("{}e-7", a + gap)).cell());
    CHECK((verdict != Verdict::different) == (std::abs(gap) <= limit));
  }
}

// Cells that a source of this type can send, chosen to lie close to those of other types.
Texts cells_of(std::string_view type) {
  const Texts integers = {"0", "1", "-1", "7", "20210203", "1234568000", "1234567936", "1234567890123456800"};
  const Texts floats = {"-0", "1", "1.5", "0.1", "0.10000000149011612", "1234568000", "1234567890123456800",
                        "NaN"};
  const Texts times = {"2021-02-03 00:00:00", "2021-02-03 09:00:00.000", "2021-03-02 00:00:00",
                       "2021-02-02 15:00:00"};
  const Texts bytes = {"", "J", "7", "\\x4a", "0123456789JKLMNO"};
  const std::map<std::string_view, Texts> typed = {
      {"boolean", {"t", "false", "1", "0"}},
      {"integer", integers},
      {"decimal",
       {"0.00", "1.50", "1", "0.1", "0.10000000000000001", "1234568000", "1234567890123456800", "NaN"}},
      {"float32", {"0", "1", "1.5", "0.1", "1234568000", "NaN"}},
      {"float64", floats},
      {"binary", bytes},
      {"date", {"2021-02-03", "2021-03-02", "infinity", "0000-00-00"}},
      {"time", {"09:00:00", "09:00:00.000", "-09:00:00"}},
      {"timestamp", times},
      {"instant", {"2021-02-03 00:00:00+00", "2021-02-03 09:00:00", "2021-02-03 09:00:00+09"}},
      {"uuid", {"30313233-3435-3637-3839-4a4b4c4d4e4f", "303132333435363738394A4B4C4D4E4F"}},
      {"json", {"1", "1.0", "1.5", "true", "[1, 2]", "[1,2]"}}};
  Texts cells = {"NULL"};
  const auto add = [&](std::string_view prefix, const Texts& texts) {
    std::ranges::transform(texts, std::back_inserter(cells),
                           [&](const auto& text) { return std::string(prefix) + text; });
  };
  if (typed.contains(type)) {
    add("", typed.at(type));
    return cells;
  }
  add("", {"", "    ", "a", "A", "a   ", "yes", "t", "07", "1,5", "\\x4a", "\\x4A", "2021-02-03",
           "2021-02-03T00:00:00Z", "2021-02-03 09:00", "9:00", "[1,2]", "303132333435363738394a4b4c4d4e4f"});
  if (type != "sqlite:numeric") {
    add("", {"1", "1.", "1.5", "1.50", " 7", "-0", "1.500", "1500", "0.10000000000000001", "1234568000",
             "1234567890123456800"});
  }
  if (type == "sqlite" || type == "sqlite:numeric") {
    add("int:", integers);
    add("real:", {"1", "1.5", "0.1", "1234568000", "1234567890123456800"});
  }
  if (type.starts_with("sqlite")) {
    add("blob:", bytes);
  }
  if (type == "quoting") {
    add("quoted:", {""});
  }
  return cells;
}

std::vector<Subject> subjects_of(const CellRule& rule, Side side, std::string_view type) {
  std::vector<Subject> subjects;
  for (const std::string& text : cells_of(type)) {
    subjects.emplace_back(rule, side, text);
  }
  return subjects;
}

TEST_CASE("the rules are consistent for every pair of types") {
  const std::vector<std::string_view> types = {
      "untyped",        "quoting", "text",      "char4",   "other",   "sqlite",  "sqlite:text",
      "sqlite:numeric", "boolean", "integer",   "decimal", "float32", "float64", "binary",
      "date",           "time",    "timestamp", "instant", "uuid",    "json"};
  for (const std::string_view options :
       {"", "--by-value", "--trim all --ignore-case all --empty-is-null", "--by-value --decimal-comma-a",
        "--by-value --time-zone Asia/Tokyo", "--by-value --time-zone-a Asia/Tokyo",
        "--date-format-a %Y-%d-%m", "--type v=text", "--type v=number", "--type v=boolean",
        "--type v=timestamp --time-zone-a +09:00", "--type v=uuid", "--type v=json"}) {
    std::size_t faults = 0;
    for (const std::size_t pair : test::Share(options).between(0, types.size() * types.size())) {
      const std::string_view type_a = types[pair / types.size()];
      const std::string_view type_b = types[pair % types.size()];
      const CellRule rule = pair_columns(type_a, type_b, options).columns[1].rule;
      const CellRule swapped = with_sides_swapped(rule);
      const std::vector<Subject> all_b = subjects_of(rule, Side::b, type_b);
      for (const Subject& a : subjects_of(rule, Side::a, type_a)) {
        for (const Subject& b : all_b) {
          if (const std::string_view fault = fault_in(rule, swapped, a, b); !fault.empty() && ++faults < 5) {
            FAIL_CHECK(
                fmt::format("{}: {} {} against {} {} {}", fault, type_a, a.text, type_b, b.text, options));
          }
        }
      }
    }
    CHECK(faults == 0);
  }
}

TEST_CASE("arbitrary text is compared and examined consistently") {
  Random random;
  for (const std::string_view type : {"untyped", "decimal", "float32", "instant", "time", "json", "binary"}) {
    const CellRule rule = pair_columns("untyped", type, "--by-value --ignore-case all").columns[1].rule;
    const Texts starts = {"", "", "1", "2021-02-03 04:05:06", "[", "\\x"};
    for (int i = 0; i < 3000; ++i) {
      const auto text = [&] {
        return starts[random.below(starts.size())] + random.text("0019.,-+e:/ Z]\"\xc3\xa9", 6);
      };
      const TestCell a(text());
      const TestCell b(text());
      const bool different = rule.compare(a.cell(), b.cell()) == Verdict::different;
      INFO(std::string(a.cell().text()), " against ", std::string(b.cell().text()));
      REQUIRE(different == (form_of(rule, Side::a, a) != form_of(rule, Side::b, b) &&
                            !(rule.same_bytes_are_equal() && a.cell().same_bytes(b.cell()))));
      if (different) {
        const Finding finding = examine(rule.terms(), a.cell(), b.cell());
        REQUIRE((finding.reason != Reason::none || finding.remedies.empty()));
      }
    }
  }
}

}  // namespace
}  // namespace rowdiff
