#include <doctest/doctest.h>
#include <fmt/core.h>

#include <vector>

#include "row/column.h"
#include "row/duration.h"
#include "row/rule_options.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

using enum Verdict;
using namespace std::string_view_literals;

struct Example {
  std::string_view a;
  std::string_view b;
  Verdict verdict;
};

// Holds the examples as values and, unless there is a tolerance, as keys.
void check(std::string_view type_a, std::string_view type_b, std::string_view options,
           const std::vector<Example>& examples) {
  const CellRule rule = pair_columns(type_a, type_b, options).columns[1].rule;
  for (const Example& example : examples) {
    INFO(fmt::format("{} {:.60} against {} {:.60} {}", type_a, example.a, type_b, example.b, options));
    const TestCell a(example.a);
    const TestCell b(example.b);
    CHECK(rule.compare(a.cell(), b.cell()) == example.verdict);
    if (options.find("tolerance") == std::string_view::npos) {
      const bool pair = form_of(rule, Side::a, a) == form_of(rule, Side::b, b) &&
                        (rule.form_decides_pairing() || rule.keys_pair(a.cell(), b.cell()));
      CHECK(pair == (example.verdict != different));
    }
  }
}

TEST_CASE("integers and decimals are the same number at any size") {
  check("decimal", "decimal", "",
        {{"1.50", "1.5", equal},
         {"-0.00", "0", equal},
         {"100", "1", different},
         {"100.00", "100", equal},
         {"NaN", "NaN", equal},
         {"Infinity", "-Infinity", different},
         {"123456789012345678901234567890.10", "123456789012345678901234567890.1", equal},
         {"5.000000000000000000000000000000000001", "5", different}});
  check("integer", "decimal", "",
        {{"18446744073709551615", "18446744073709551615.0", equal}, {"-7", "7", different}});
}

TEST_CASE("text reads as a number without rounding") {
  check("untyped", "decimal", "",
        {{"2.5E2", "250", equal},
         {".25", "0.250", equal},
         {"+4", "4", equal},
         {"042", "42", different},
         {"042", "042", different},
         {" 4", "4", different},
         {"4 kg", "4", different},
         {"1,200", "1200", different},
         {"0x10", "16", different},
         {"1e", "1", different},
         {"1e999999999", "1", different},
         {"10e999999998", "1e999999999", equal},
         {"1e-999999999", "0", different},
         {"1e99999999999999999999", "1e99999999999999999998", different}});
}

TEST_CASE("floats") {
  check("float64", "float64", "",
        {{"NaN", "NaN", equal},
         {"-0", "0", equal},
         {"1e+23", "9.999999999999999e+22", equal},
         {"0.1", "0.10000000000000002", different}});
  check("float32", "float64", "",
        {{"0.7", "0.7", equal},
         {"0.7", "0.699999988079071", equal},
         {"0.7", "0.69999999", different},
         {"16777216", "16777217", different}});
  check("float32", "integer", "",
        {{"1.234568e+09", "1234567936", equal},
         {"1234568000", "1234568000", different},
         {"2.5", "2", different}});
  check("float64", "integer", "",
        {{"9.223372036854776e+18", "9223372036854775808", equal},
         {"9.223372036854776e+18", "9223372036854776000", different},
         {"1e+22", "10000000000000000000000", equal},
         {"1e+23", "100000000000000000000000", different},
         {"1e+23", "99999999999999991611392", equal}});
  check("float64", "decimal", "",
        {{"0.1", "0.10", equal},
         {"0.1", "0.1000000000000000055511151231257827021181583404541015625", equal},
         {"0.1", "0.10000000000000001", different}});
  check("float64", "untyped", "",
        {{"0.1", "0.10000000000000001", equal},
         {"0.1", "1.00000000000000005551e-01", equal},
         {"0.1", "0.100000000000000009", different},
         {"0.30000000000000004", "0.3", different},
         {"9007199254740992", "9007199254740993", different},
         {"5e-324", "4.9406564584124654e-324", equal},
         {"Infinity", "inf", equal},
         {"Infinity", "1e999", different},
         {"0", "1e-999", different}});
  check("float32", "text", "", {{"0.1", "0.100000001", equal}, {"0.1", "0.100000002", different}});
}

TEST_CASE("booleans") {
  check("boolean", "integer", "",
        {{"true", "1", equal}, {"f", "0", equal}, {"t", "2", different}, {"1", "-1", different}});
  check("boolean", "untyped", "",
        {{"t", "Yes", equal}, {"false", "N", equal}, {"1", "on", different}, {"0", "TRUE", different}});
  check("integer", "untyped", "", {{"1", "true", different}});
  check("boolean", "sqlite:boolean", "",
        {{"true", "int:1", equal}, {"true", "int:2", different}, {"f", "no", equal}});
}

TEST_CASE("text is its bytes, and only CHAR loses its padding") {
  check("text", "text", "",
        {{"a", "a ", different},
         {"", "NULL", different},
         {"\u00e9", "e\u0301", different},
         {"a\0b"sv, "a\0c"sv, different}});
  check("untyped", "untyped", "",
        {{"1.0", "1", different}, {"-0", "0", different}, {"\xe9", "\xe8", different}});
  check("char4", "text", "",
        {{"ab  ", "ab", equal},
         {"ab", "ab  ", equal},
         {"é", "é   ", equal},
         {"ab", "ab ", different},
         {"ab", "ab   ", different},
         {"ab\t ", "ab", different},
         {"    ", "NULL", different}});
  check("char4", "char6", "", {{"ab  ", "ab    ", equal}});
  check("char4", "integer", "", {{"12  ", "12", equal}});
  check("sqlite:char(4)", "text", "", {{"ab  ", "ab", different}});
  check("other", "decimal", "", {{"1.5", "1.5", equal}, {"1.5", "1.50", different}});
  check("oracle", "text", "", {{"NULL", "", different}});
}

TEST_CASE("the blank of a file") {
  check("untyped", "integer", "", {{"", "NULL", equal}, {"", "0", different}});
  check("quoting", "date", "", {{"quoted:", "NULL", equal}});
  check("text", "integer", "", {{"", "NULL", different}});
  check("quoting", "text", "", {{"quoted:", "NULL", different}, {"quoted:", "", equal}});
  check("quoting", "untyped", "",
        {{"quoted:", "NULL", forgiven},
         {"quoted:", "", equal},
         {"", "NULL", different},
         {"NULL", "", different}});
  check("quoting", "quoting", "", {{"quoted:", "NULL", different}, {"quoted:", "quoted:", equal}});
}

TEST_CASE("dates and timestamps") {
  check("instant", "untyped", "",
        {{"2022-05-06 07:08:09+00", "2022-05-06T09:38:09.000+02:30", equal},
         {"2022-05-06 07:08:09", "20220506T070809Z", equal},
         {"2022-05-06 07:08:09.1+00", "2022-05-06 07:08:09,10", equal},
         {"2022-05-06 07:08:09+00", "2022-05-06 07:08:09.0000000000001", different},
         {"2022-05-07 00:00:00+00", "2022-05-06 24:00", equal},
         {"2022-05-07 00:00:00+00", "2022-05-06 23:59:60", different}});
  check("date", "untyped", "",
        {{"2022-05-06", "2022/05/06", equal},
         {"2022-05-06", "06.05.2022", equal},
         {"2022-05-06", "6 May 2022", equal},
         {"2022-05-06", "2022-05-06 00:00:00", equal},
         {"2022-05-06", "2022-05-06 00:00:01", different},
         {"2022-05-06", "06/05/2022", different},
         {"2022-05-06", "05/06/2022", different},
         {"2022-03-02", "2022-02-30", different}});
  check("date", "timestamp", "",
        {{"infinity", "infinity", equal},
         {"infinity", "-infinity", different},
         {"0100-01-01 BC", "0100-01-01 00:00:00 BC", equal},
         {"0100-01-01 BC", "0100-01-01 00:00:00", different},
         {"0001-01-01 BC", "0000-01-01 00:00:00", different},
         {"0000-00-00", "0000-00-00 00:00:00.000", equal},
         {"0000-00-00", "NULL", different},
         {"2022-00-00", "2021-11-30 00:00:00", different},
         {"294276-01-01", "294276-01-01 00:00:00", equal},
         {"65537-01-01", "0001-01-01 00:00:00", different}});
  check("time", "untyped", "",
        {{"07:05:00", "7:05", equal},
         {"-00:00:00.5", "00:00:00.5", different},
         {"26:00:00", "02:00:00", different},
         {"838:59:59.500000", "838:59:59.5", equal}});
}

TEST_CASE("time zones") {
  check("instant", "timestamp", "--time-zone America/New_York",
        {{"2023-01-10 17:00:00", "2023-01-10 12:00:00", equal},
         {"2023-07-10 16:00:00", "2023-07-10 12:00:00", equal},
         {"2023-07-10 12:00:00", "2023-07-10 12:00:00", different},
         {"2023-11-05 05:30:00", "2023-11-05 01:30:00", equal},
         {"2023-11-05 06:30:00", "2023-11-05 01:30:00", different},
         {"2023-03-12 07:30:00", "2023-03-12 02:30:00", different},
         {"2023-03-12 06:30:00", "2023-03-12 02:30:00", different},
         {"2023-03-12 07:00:00", "2023-03-12 02:00:00", different},
         {"2060-03-14 06:59:00", "2060-03-14 01:59:00", equal},
         {"2060-03-14 07:00:00", "2060-03-14 03:00:00", equal},
         {"9999-07-01 16:00:00", "9999-07-01 12:00:00", equal},
         {"infinity", "infinity", equal}});
  check("timestamp", "untyped", "--time-zone America/New_York",
        {{"2023-03-12 02:30:00", "2023-03-12T02:30", equal},
         {"2023-03-12 02:30:00", "2023-03-12 03:30:00", different},
         {"2023-03-12 02:30:00", "2023-03-12 02:31:00", different},
         {"2023-03-12 00:00:00", "2023-03-12", equal}});
  check("timestamp", "timestamp", "--time-zone-b w=-03:30 --time-zone-b Asia/Tokyo",
        {{"2023-01-10 12:00:00", "2023-01-10 08:30:00", equal},
         {"2023-01-10 12:00:00", "2023-01-10 12:00:00", different}});
  check("date", "timestamp", "--time-zone-b Asia/Tokyo",
        {{"2023-01-10", "2023-01-10 00:00:00", equal}, {"2023-01-10", "2023-01-10 09:00:00", different}});
  check("untyped", "untyped", "--by-value --time-zone-b Asia/Tokyo",
        {{"2023-01-10 03:00", "2023-01-10 12:00", forgiven},
         {"2023-01-10 12:00", "2023-01-10 12:00", different},
         {"2023-01-10", "2023-01-10 09:00", different}});
}

TEST_CASE("uuid and binary") {
  constexpr std::string_view kUuid = "30313233-3435-3637-3839-4a4b4c4d4e4f";
  check("uuid", "untyped", "",
        {{kUuid, "303132333435363738394A4B4C4D4E4F", equal},
         {kUuid, "30313233-3435-3637-3839-4a4b4c4d4e4e", different},
         {kUuid, "0123456789JKLMNO", different}});
  check("uuid", "binary", "", {{kUuid, "0123456789JKLMNO", equal}, {kUuid, kUuid, different}});
  check("uuid", "sqlite:blob", "", {{kUuid, "blob:0123456789JKLMNO", equal}, {kUuid, kUuid, equal}});
  check("binary", "untyped", "",
        {{"Jo", "\\x4A6f", equal},
         {"0123456789JKLMNO!", "\\x303132333435363738394a4b4c4d4e4f21", equal},
         {"", "\\x", equal},
         {"", "", different},
         {"Jo", "Jo", different},
         {"\\x4a", "\\x4a", different},
         {"P", "\\x4g", different}});
}

TEST_CASE("JSON is its structure") {
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  const std::string deep_spaced = deep + ' ';
  check("json", "text", "",
        {{R"({"x": [1.0, {"b":null,"a":"\u00e9"}], "": 2})", R"({"":2e0,"x":[1,{"a":"é","b":null}]})", equal},
         {"7", " 7.00 ", equal},
         {"[1,2]", "[2,1]", different},
         {"[[1],2]", "[[1,2]]", different},
         {R"(["a","b"])", R"(["ab"])", different},
         {R"("1")", "1", different},
         {"null", "NULL", different},
         {"[0.1000000000000000000001]", "[0.1]", different},
         {"[-123456789012345678901234567890e-3]", "[-123456789012345678901234567.89]", equal},
         {"[1e999999999]", "[2e999999999]", different},
         {R"({"a":1,"a":2})", R"({"a":2})", different},
         {R"({"a":1,"a":2})", R"({"a":2,"a":1})", different},
         {R"("\ud800")", R"("\ud801")", different},
         {R"("\ud800")", R"("\ud800")", equal},
         {R"("a\u0000b")", R"("a\u0000c")", different},
         {"\"\xff\"", "\"\xfe\"", different},
         {"1 2", "1 3", different},
         {deep, deep, equal},
         {deep, deep_spaced, different}});
  check("text", "text", "", {{"[1, 2]", "[1,2]", different}});
}

TEST_CASE("a SQLite value has the type of its storage class") {
  check("sqlite", "sqlite", "",
        {{"int:3", "real:3", equal},
         {"int:3", "3.0", equal},
         {"3", "3.0", different},
         {"int:9007199254740993", "real:9007199254740992", different},
         {"blob:A", "A", different},
         {"blob:J", "\\x4A", equal}});
  check("sqlite:real", "untyped", "",
        {{"real:1.5", "1.50", equal},
         {"real:0.1", "0.10000000000000001", equal},
         {"real:1234567890123456768", "1.2345678901234568e18", equal},
         {"NaN", "NaN", equal},
         {"real:Infinity", "Infinity", equal},
         {"n/a", "n/a", equal}});
  check("sqlite:integer", "untyped", "",
        {{"int:7", "7.0", equal},
         {"int:7", "07", different},
         {"int:1234567890123456789", "1234567890123456789", equal}});
  check("sqlite:text", "untyped", "",
        {{"1.5", "1.50", different}, {"1.50", "1.50", equal}, {"blob:J", "\\x4a", equal}});
  check("sqlite:date", "date", "",
        {{"2022-05-06T00:00", "2022-05-06", equal}, {"int:20220506", "2022-05-06", different}});
}

TEST_CASE("tolerances are exact") {
  check("decimal", "float64", "--tolerance 0.01",
        {{"0.30", "0.31", forgiven},
         {"0.31", "0.3", forgiven},
         {"0.2999999999999999999999999", "0.31", different},
         {"-0.005", "0.005", forgiven},
         {"0.3", "0.3", equal},
         {"0", "NULL", different},
         {"NaN", "0", different},
         {"1e-999999999", "0.01", forgiven},
         {"-1e-999999999", "0.01", different},
         {"1e999999999", "1", different}});
  check("untyped", "untyped", "--tolerance w=2%",
        {{"98", "100", forgiven},
         {"100", "97.9999", different},
         {"-98", "-100", forgiven},
         {"0", "1e-30", different}});
  check("untyped", "untyped", "--tolerance 5",
        {{"yes", "no", different}, {"01", "02", different}, {"1:00", "1:01", different}});
  check("boolean", "integer", "--tolerance 5", {{"t", "0", different}});
  check("text", "untyped", "--tolerance 5", {{"1", "2", different}});
  check("text", "untyped", "--tolerance v=5", {{"1", "2", forgiven}});
  check("integer", "integer", "--tolerance v=1 --tolerance 50%",
        {{"10", "11", forgiven}, {"10", "12", different}});
  check("untyped", "untyped", "--time-tolerance 1.5s",
        {{"2022-12-31 23:59:59", "2023-01-01 00:00:00.5", forgiven},
         {"2022-12-31 23:59:59", "2023-01-01 00:00:00.500000000001", different},
         {"-00:00:00.75", "00:00:00.75", forgiven},
         {"-00:00:01", "00:00:01", different},
         {"0000-00-00 00:00:00", "0000-00-00 00:00:01", different},
         {"1", "2", different}});
}

TEST_CASE("options that forgive") {
  check("text", "untyped", "--trim all",
        {{"\u00a0a b\t", " a b", forgiven}, {"a b", "ab", different}, {" ", "NULL", different}});
  check("untyped", "integer", "--trim v", {{" 5 ", "5", forgiven}, {" ", "NULL", forgiven}});
  check("text", "text", "--ignore-case 'W*'",
        {{"ΣΊΣΥΦΟΣ", "σίσυφος", forgiven},
         {"Straße", "STRASSE", forgiven},
         {"é", "E", different},
         {"\xc9", "\xe9", different}});
  check("text", "text", "--empty-is-null",
        {{"", "NULL", forgiven}, {"", "", equal}, {" ", "NULL", different}});
  check("untyped", "untyped", "--by-value",
        {{"1.50", "15e-1", forgiven},
         {"3 Feb 2021", "2021-02-03T00:00", forgiven},
         {"Y", "true", forgiven},
         {"9:30", "09:30:00", forgiven},
         {"08", "8", different},
         {"1.5", "1.5", equal}});
  check("text", "untyped", "--by-value", {{"1.50", "1.5", different}});
  check("untyped", "integer", "--type v=number", {{"008", "8", forgiven}});
  check("untyped", "integer", "--type v=text", {{"8.0", "8", different}, {"8", "8", equal}});
  check("text", "integer", "--type v=boolean", {{"yes", "1", forgiven}, {"2", "2", equal}});
  check("sqlite:text", "untyped", "--type v=timestamp",
        {{"2021-02-03 04:05", "2021-02-03T04:05:00Z", forgiven}});
  check("binary", "text", "--type v=uuid",
        {{"0123456789JKLMNO", "303132333435363738394a4b4c4d4e4f", forgiven}});
  check("text", "text", "--type v=json", {{"[1, 2]", "[1,2]", forgiven}});
}

TEST_CASE("spelling options reach only text") {
  check("untyped", "decimal", "--decimal-comma",
        {{"12.345.678,90", "12345678.9", equal},
         {"-,5", "-0.5", equal},
         {"1.234", "1234", equal},
         {"1.234", "1.234", different},
         {"1.5", "1.5", different},
         {"1.5", "15", different},
         {"0.125", "125", different}});
  check("untyped", "timestamp", "--date-format %m/%d/%Y",
        {{"02/03/2021", "2021-02-03 00:00:00", equal},
         {"2/3/2021 4:05:06.70", "2021-02-03 04:05:06.7", equal},
         {"2021-02-03 04:05:06", "2021-02-03 04:05:06", equal},
         {"02/31/2021", "2021-03-03 00:00:00", different},
         {"02/03/2021 noon", "2021-02-03 00:00:00", different}});
  check("untyped", "instant", "--date-format '%d %b %y %I:%M:%S.%f %p %z'",
        {{"03 Feb 21 04:05:06.250 PM +0100", "2021-02-03 15:05:06.25", equal},
         {"03 Feb 21 04:05:06.251 PM +0100", "2021-02-03 15:05:06.25", different}});
  check("untyped", "date", "--date-format %Y-%d-%m",
        {{"2021-03-02", "2021-02-03", equal},
         {"2021-03-02", "2021-03-02", different},
         {"2021-03-20", "2021-03-20", different}});
  check("untyped", "untyped", "--by-value --date-format-a %d%m%Y", {{"13022021", "2021-02-13", forgiven}});
}

TEST_CASE("equal bytes are a short cut just where they are equal values") {
  const auto suffice = [](std::string_view a, std::string_view b, std::string_view options = "") {
    return pair_columns(a, b, options).columns[1].rule.same_bytes_are_equal();
  };
  CHECK(suffice("untyped", "untyped", "--by-value --trim all --tolerance 1 --time-zone Asia/Tokyo"));
  CHECK(suffice("sqlite", "sqlite"));
  CHECK(suffice("integer", "decimal"));
  CHECK(suffice("float32", "float64"));
  CHECK(suffice("untyped", "instant"));
  CHECK(suffice("char4", "text"));
  CHECK(suffice("decimal", "decimal", "--decimal-comma-a"));
  CHECK_FALSE(suffice("untyped", "integer"));
  CHECK_FALSE(suffice("float32", "integer"));
  CHECK_FALSE(suffice("binary", "text"));
  CHECK_FALSE(suffice("timestamp", "timestamp", "--time-zone-a Asia/Tokyo"));
  CHECK_FALSE(suffice("untyped", "date", "--date-format %Y-%d-%m"));
  CHECK_FALSE(suffice("untyped", "untyped", "--by-value --decimal-comma-b"));
}

TEST_CASE("options that cannot be followed are refused") {
  for (const auto& [options, words] : std::vector<std::pair<std::string_view, const char*>>{
           {"--tolerance id=1", "part of the key"},
           {"--tolerance -1", "from 0 up"},
           {"--tolerance v=much", "\"much\""},
           {"--tolerance x=1", "no column matches \"x\""},
           {"--time-tolerance v=1s", "does not hold times"},
           {"--time-tolerance soon", "not a duration"},
           {"--trim v", "holds no text"},
           {"--type v=money", "not a kind"},
           {"--type number", "COL=KIND"},
           {"--time-zone Mars/Olympus", "not a time zone"},
           {"--date-format DD/MM/YYYY", "a year, a month and a day"},
           {"--date-format %d/%m", "a year, a month and a day"},
           {"--date-format %F%", "a year, a month and a day"},
           {"--date-format '%F %T %Z'", "abbreviation"}}) {
    INFO(std::string(options));
    CHECK_THROWS_WITH_AS(pair_columns("integer", "integer", options), doctest::Contains(words), Error);
  }
  Pairing keyless{.columns = {{}}, .key_size = 1, .whole_row_key = true};
  CHECK_THROWS_WITH_AS(assign_rules(keyless, {.tolerance = {"1"}}, {{}, {}}, {{}, {}}),
                       doctest::Contains("needs a key"), Error);
}

TEST_CASE("durations") {
  using namespace std::chrono_literals;
  CHECK(parse_duration("--wait", "250ms") == 250ms);
  CHECK(parse_duration("--wait", "1.5h") == 90min);
  CHECK(parse_duration("--wait", "1h 30min") == 90min);
  CHECK(parse_duration("--wait", "2d") == 48h);
  CHECK(parse_duration("--wait", "0.5") == 500ms);
  CHECK(parse_duration("--wait", "0") == 0s);
  for (const std::string_view bad : {"", "s", "-1s", "1h30", "1.2.3s", "0.5ns", "999999d", "3 weeks"}) {
    CHECK_THROWS_AS(parse_duration("--wait", bad), Error);
  }
}

}  // namespace
}  // namespace rowdiff
