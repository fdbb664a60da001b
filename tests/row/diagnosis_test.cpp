#include "row/diagnosis.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "row/column.h"

namespace rowdiff {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// Of a column in which each pair differs, among `equal` other rows.
ColumnSummary diagnose(const Pairing& pairing, const Pairs& pairs, std::uint64_t equal = 0) {
  Diagnosis diagnosis(pairing);
  for (const auto& [a, b] : pairs) {
    REQUIRE(pairing.columns[1].rule.compare(TestCell(a).cell(), TestCell(b).cell()) == Verdict::different);
    diagnosis.count_changed(1, TestCell(a).cell(), TestCell(b).cell());
  }
  Diagnosis total(pairing);
  total.add(diagnosis);
  Summary summary{.equal = equal, .changed = pairs.size()};
  total.explain(summary);
  return summary.columns.at(0);
}

void check_remedy_works(std::string_view type_a, std::string_view type_b, const std::string& remedy,
                        const Pairs& pairs) {
  const CellRule rule = pair_columns(type_a, type_b, remedy).columns[1].rule;
  for (const auto& [a, b] : pairs) {
    CHECK(rule.compare(TestCell(a).cell(), TestCell(b).cell()) != Verdict::different);
  }
}

struct Diagnosed {
  std::string type_a;
  std::string a;
  std::string type_b;
  std::string b;
  std::string cause;
  std::string remedy;
};

TEST_CASE("each cause, with a remedy that works") {
  for (const Diagnosed& example : std::vector<Diagnosed>{
           {"text", "Lima ", "text", "Lima", "whitespace", "--trim v"},
           {"untyped", "12 ", "integer", "12", "whitespace", "--trim v"},
           {"text", "a\r\nb", "text", "a\nb", "whitespace", ""},
           {"text", "[1, 2]", "text", "[1,2]", "whitespace", "--type v=json"},
           {"text", "Évora", "text", "éVORA", "letter_case", "--ignore-case v"},
           {"text", "ab ", "text", "AB", "letter_case", "--trim v --ignore-case v"},
           {"text", "", "text", "NULL", "null_or_empty", "--empty-is-null"},
           {"text", "NULL", "text", " ", "null_or_empty", "--trim v --empty-is-null"},
           {"untyped", "2.50", "untyped", "2.5", "number_spelling", "--by-value"},
           {"text", "2.50", "untyped", "2.5", "number_spelling", "--type v=number"},
           {"untyped", "0042", "integer", "42", "number_spelling", "--type v=number"},
           {"untyped", "1.250,5", "decimal", "1250.50", "number_spelling", "--decimal-comma-a"},
           {"untyped", "0.5", "untyped", "0,5", "number_spelling", "--by-value --decimal-comma-b"},
           {"untyped", "1,250.5", "decimal", "1250.50", "number_spelling", ""},
           {"untyped", "2021-02-03", "untyped", "03.02.2021", "date_spelling", "--by-value"},
           {"untyped", "2021-02-03", "untyped", "20210203", "date_spelling", "--type v=timestamp"},
           {"sqlite", "2021-02-03 04:05", "untyped", "2021-02-03T04:05", "date_spelling",
            "--type v=timestamp"},
           {"date", "2021-02-03", "untyped", "02/03/2021", "date_spelling", "--date-format-b %m/%d/%Y"},
           {"untyped", "2/3/2021 4:05 PM", "timestamp", "2021-02-03 16:05:00", "date_spelling",
            "--date-format-a '%m/%d/%Y %I:%M %p'"},
           {"decimal", "7.6543", "decimal", "7.65", "rounding", "--tolerance v=0.005"},
           {"decimal", "7.6543", "decimal", "7.6500", "rounding", "--tolerance v=0.005"},
           {"untyped", "1.23457E+11", "integer", "123456789012", "rounding", "--tolerance v=500000"},
           {"float64", "0.30000000000000004", "decimal", "0.3", "rounding", "--tolerance v=5e-14%"},
           {"untyped", "9007199254740993", "untyped", "9007199254740992", "rounding", "--tolerance v=5e-14%"},
           {"timestamp", "2021-02-03 04:05:06.7", "timestamp", "2021-02-03 04:05:06", "time_precision",
            "--time-tolerance v=1s"},
           {"untyped", "2021-02-03 04:05:06.1239", "untyped", "2021-02-03 04:05:06.124", "time_precision",
            "--time-tolerance v=1ms"},
           {"date", "2021-02-03", "timestamp", "2021-02-03 03:00:00", "time_precision",
            "--time-tolerance v=1d"},
           {"instant", "2021-02-03 22:00:00", "timestamp", "2021-02-04 03:30:00", "time_offset",
            "--time-zone-b v=+05:30"},
           {"timestamp", "2021-02-03 02:00:00", "instant", "2021-02-03 06:00:00", "time_offset",
            "--time-zone-a v=-04:00"},
           {"untyped", "2021-02-03 02:00", "untyped", "2021-02-03 04:00", "time_offset",
            "--by-value --time-zone-b v=+02:00"},
           {"text", "a long remark", "char6", "a long", "truncation", ""},
           {"decimal", "7.6589", "decimal", "7.65", "truncation", ""},
           {"text", "Müller", "text", "MÃ¼ller", "encoding", ""},
           {"text", "M?ller", "text", "Müller", "encoding", ""},
           {"text", "Mu\u0308ller", "text", "Müller", "encoding", ""},
           {"untyped", "true", "untyped", "1", "", "--by-value"},
           {"binary", "0123456789JKLMNO", "text", "303132333435363738394a4b4c4d4e4f", "", "--type v=uuid"},
           {"text", "Müller", "text", "Möller", "", ""},
           {"integer", "12", "integer", "123", "", ""},
           {"integer", "1234567890123456789", "integer", "1234567890123456788", "", ""},
           {"decimal", "10.00", "decimal", "10.25", "", ""},
           {"decimal", "0.30", "decimal", "0.31", "", ""},
           {"timestamp", "2021-02-03 04:05:06", "timestamp", "2021-02-03 04:05:07", "", ""},
           {"date", "2021-02-03", "date", "2021-02-04", "", ""},
           {"integer", "0", "integer", "NULL", "", ""}}) {
    INFO(example.a, " against ", example.b);
    const Pairs pairs = {{example.a, example.b}};
    const ColumnSummary column = diagnose(pair_columns(example.type_a, example.type_b), pairs);
    CHECK((column.causes.empty() ? "" : column.causes.begin()->first) == example.cause);
    CHECK(column.remedy == example.remedy);
    if (!column.remedy.empty()) {
      check_remedy_works(example.type_a, example.type_b, column.remedy, pairs);
    }
  }
}

TEST_CASE("one remedy is chosen for all of a column's cells") {
  const auto remedy = [](std::string_view type_a, std::string_view type_b, const Pairs& pairs) {
    std::string found = diagnose(pair_columns(type_a, type_b), pairs).remedy;
    check_remedy_works(type_a, type_b, found, pairs);
    return found;
  };
  CHECK(remedy("untyped", "date", {{"01/01/2021", "2021-01-01"}, {"01/02/2021", "2021-01-02"}}) ==
        "--date-format-a %m/%d/%Y");
  CHECK(remedy("instant", "timestamp",
               {{"2021-01-15 11:00:00", "2021-01-15 12:00:00"},
                {"2021-07-15 10:00:00", "2021-07-15 12:00:00"}}) == "--time-zone-b v=Europe/Berlin");
  CHECK(remedy("untyped", "untyped", {{"1.0", "1"}, {"02", "2"}}) == "--type v=number");
  CHECK(remedy("text", "text", {{"a ", "a"}, {"b", "B"}, {"", "NULL"}}) ==
        "--trim v --ignore-case v --empty-is-null");
  CHECK(remedy("decimal", "decimal", {{"1.0001", "1.00"}, {"1.004", "1.00"}}) == "--tolerance v=0.005");
}

TEST_CASE("explanations") {
  const Pairing files = pair_columns("untyped", "untyped");
  const Pairing times = pair_columns("timestamp", "timestamp");
  const Pairs shifted(2, {"2021-02-03 04:00:00", "2021-02-03 07:00:00"});
  CHECK(diagnose(times, shifted).explanation == "all 2 differ by exactly 3 h");
  CHECK(diagnose(times, shifted, 100).remedy.empty());
  CHECK(diagnose(times, {{"2021-02-03 04:00:00", "2021-02-04 05:00:01.5"}}).largest_gap == "1 d 1 h 1.5 s");

  const ColumnSummary mixed = diagnose(files, {{"a", "A"}, {"0.31", "0.33"}, {"5.51", "5.52"}});
  CHECK(mixed.explanation == "1 of 3 differs only in letter case");
  CHECK(mixed.largest_gap == "0.02");

  CHECK(diagnose(files, {{"M\xfcller", "Müller"}}).remedy == "--encoding-a windows-1252");
  CHECK(diagnose(files, {{"мир", "\xec\xe8\xf0"}}).remedy == "--encoding-b windows-1251");
  CHECK(diagnose(files, {{"\xe9", "\xe8"}}).explanation.find("--encoding") != std::string::npos);
  CHECK(diagnose(files, {{"NULL", "\\N"}}).explanation.find("--null") != std::string::npos);
  CHECK(diagnose(files, {{"01/02/2021", "2020-05-05"}}).explanation.find("--date-format") !=
        std::string::npos);
  CHECK(diagnose(pair_columns("text", "oracle"), {{"", "NULL"}})
            .explanation.find("B stores empty text as NULL") != std::string::npos);
  CHECK(diagnose(files, {{"1e999999999", "1"}}).largest_gap == "over 1e+308");

  Pairing named = files;
  named.columns[1].a.name = "owner's name";
  CHECK(diagnose(named, {{"a ", "a"}}).remedy == R"(--trim 'owner'\''s name')");
}

TEST_CASE("small runs are examined whole, and large ones by a sample that says so") {
  const Pairing pairing = pair_columns("text", "text");
  const auto after = [&](std::uint64_t cells) {
    const std::array others = {TestCell("A"), TestCell("a ")};
    const TestCell one("a");
    Diagnosis diagnosis(pairing);
    for (std::uint64_t i = 0; i < cells; ++i) {
      diagnosis.count_changed(1, one.cell(), others.at(i % 2).cell());
    }
    diagnosis.count_forgiven(1);
    Summary summary{.changed = cells};
    diagnosis.explain(summary);
    return summary.columns.at(0);
  };
  CHECK(after(4000).causes ==
        std::map<std::string, std::uint64_t>{{"letter_case", 2000}, {"whitespace", 2000}});
  const ColumnSummary large = after(5'000'000);
  CHECK(large.changed == 5'000'000);
  CHECK(large.forgiven == 1);
  CHECK(large.examined < 6000);
  CHECK(large.explanation.find("sample") != std::string::npos);
}

std::optional<KeyMismatch> mismatch(std::string_view type, const Pairs& keys, std::uint64_t equal = 0) {
  const Pairing pairing = pair_columns(type, type, "", 2);
  Diagnosis total(pairing);
  Diagnosis diagnosis(pairing);
  const TestCell id("1");
  for (const auto& [a, b] : keys) {
    diagnosis.count_unpaired(Side::a, std::array{id.cell(), TestCell(a).cell()}.data());
    diagnosis.count_unpaired(Side::b, std::array{id.cell(), TestCell(b).cell()}.data());
  }
  total.add(diagnosis);
  Summary summary{.a = {.unpaired = keys.size()}, .b = {.unpaired = keys.size()}, .equal = equal};
  total.explain(summary);
  return summary.key_mismatch;
}

TEST_CASE("keys that do not pair up") {
  const KeyMismatch spelled = mismatch("untyped", {{"2", "10.0"}, {"10", "2.0"}}).value();
  CHECK(spelled.key_a == "1|2");
  CHECK(spelled.key_b == "1|2.0");
  CHECK(spelled.explanation == "v differs only in how the number is written");
  CHECK(spelled.remedy == "--by-value");

  CHECK(mismatch("timestamp", {{"2021-02-03 01:00:00", "2021-02-03 06:00:00"},
                               {"2021-02-03 02:00:00", "2021-02-03 07:00:00"}})
            .value()
            .remedy == "--time-zone-b v=+05:00");
  CHECK(mismatch("text", {{"k1", "k10"}, {"k2", "k11"}, {"k3", "k12"}}).value().explanation.empty());
  CHECK(mismatch("binary", {{"\1", "\2"}}).value().key_a == "1|\\x01");
  CHECK(mismatch("text", {{std::string(1'000'000, 'a'), "b"}}).value().key_a.size() < 300);
  CHECK_FALSE(mismatch("text", {{"a", "A"}}, 100).has_value());
}

}  // namespace
}  // namespace rowdiff
