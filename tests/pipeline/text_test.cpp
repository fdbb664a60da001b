#include <doctest/doctest.h>
#include <fmt/core.h>
#include <hwy/targets.h>

#include <filesystem>

#include "pipeline/helpers.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/share.h"
#include "text/field.h"
#include "text/scanner.h"
#include "text/text_layout.h"
#include "text/text_source.h"
#include "text/vector_scan.h"

namespace rowdiff::test {
namespace {

struct TextFile {
  explicit TextFile(std::string_view bytes, const TextOptions& options = {},
                    const std::vector<std::string>& key = {})
      : source(open_text(std::make_unique<Input>(folder.write("t.csv", bytes)), options, key, notices, {})) {}

  ScratchFolder folder;
  Notices notices;
  std::unique_ptr<Source> source;
};

// The header and the rows on one line each, or the error.
std::string reading_of(std::string_view bytes, const TextOptions& options = {},
                       const std::vector<std::string>& key = {}) {
  std::string lines;
  const std::string failure = failure_of([&] {
    const TextFile file(bytes, options, key);
    for (const Column& column : file.source->schema().columns) {
      lines += '[' + column.name + ']';
    }
    for (const Values& row : read_table(*file.source)) {
      lines += ' ';
      for (const Value& value : row) {
        lines += value ? '<' + *value + '>' : "-";
      }
    }
  });
  return failure.empty() ? lines : failure;
}

// Mostly regular, with an odd byte now and then.
std::string random_field(Dice& dice, const TextDialect& dialect, bool blank) {
  std::string field;
  if (!blank) {
    field = dice.one_in(4) && !dialect.escaped ? csv_field(dice.text("ab\",;\n\r", 90), ',', true)
                                               : dice.text("xy", 30);
  }
  if (dice.one_in(dialect.escaped ? 4 : 60)) {
    field += dialect.escaped ? "\\" : "";
    field += dice.pick<char>({'"', '\\', '\n', '\r', ' ', dialect.delimiter});
  }
  return field;
}

std::string random_records(Dice& dice, const TextDialect& dialect) {
  std::string text;
  for (std::size_t left = dice.below(40); left > 0; --left) {
    text += random_field(dice, dialect, false);
    for (std::size_t column = 1; column < dialect.columns + dialect.blank_columns; ++column) {
      text += dialect.delimiter;
      text += dialect.space_after_delimiter && !dice.one_in(9) ? " " : "";
      text += random_field(dice, dialect, column >= dialect.columns);
    }
    text += dice.pick<std::string>({"\n", "\n", "\r\n", "\r"});
  }
  return text;
}

TEST_CASE("each instruction set scans as the portable scanner does") {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    std::size_t taken_by_vectors = 0;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
      Dice dice(seed);
      TextDialect dialect{.delimiter = dice.one_in(2) ? ',' : ';', .escaped = dice.one_in(3)};
      dialect.space_after_delimiter = !dialect.escaped && dice.one_in(3);
      dialect.cr_ends_lines = !dialect.escaped || dice.one_in(2);
      dialect.columns = 1 + dice.below(4);
      dialect.blank_columns = !dialect.escaped && dice.one_in(4) ? 1 + dice.below(2) : 0;
      Buffer text;
      text.append(random_records(dice, dialect));
      *text.room(1) = '\0';

      INFO(std::string(hwy::TargetName(target)), ", seed ", seed);
      const Scanner scanner(dialect, dice.one_in(2));
      std::vector<Row> rows;
      std::vector<Row> expected_rows;
      const ScanResult result = scanner.scan(text.view(), rows);
      const ScanResult expected = scanner.scan_portably(text.view(), expected_rows);
      REQUIRE(result.rest - text.data() == expected.rest - text.data());
      REQUIRE(result.fault.has_value() == expected.fault.has_value());
      REQUIRE(result.lines == expected.lines);
      REQUIRE(result.bare_rows == expected.bare_rows);
      REQUIRE(std::ranges::equal(rows, expected_rows, {}, &Row::payload, &Row::payload));
      rows.clear();
      scan_regular_records(text.view(), dialect, rows);
      taken_by_vectors += rows.size();
    }
    CHECK(taken_by_vectors > 1500);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// A byte at a time.
Value value_of(const Field& field, const TextDialect& dialect) {
  const bool quoted = field.has_quotes(dialect);
  if (!quoted && field.raw == dialect.null) {
    return std::nullopt;
  }
  const std::string_view text = quoted ? field.raw.substr(1, field.raw.size() - 2) : field.raw;
  std::string value;
  for (std::size_t i = 0; i < text.size(); ++i) {
    i += (quoted && text[i] == '"') || (dialect.escaped && text[i] == '\\') ? 1 : 0;
    value += text[i];
  }
  return value;
}

TEST_CASE("any number of a record's first cells are its fields, whatever byte follows it") {
  std::size_t checked = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    Dice dice(seed);
    TextDialect dialect{.escaped = dice.one_in(3), .null = dice.one_in(2) ? "" : "xy"};
    dialect.space_after_delimiter = !dialect.escaped && dice.one_in(3);
    dialect.columns = 1 + dice.below(9);
    Buffer text;
    text.append(random_records(dice, dialect));
    *text.room(1) = '\0';
    std::vector<Row> rows;
    Scanner(dialect, false).scan(text.view(), rows);
    for (const Row& row : rows) {
      INFO("seed ", seed, ": ", row.payload());
      Buffer record;
      record.append(row.payload());
      std::fill_n(record.room(1), Buffer::kPadding, dice.pick<char>({'"', '\\', ',', ' '}));
      std::vector<Field> fields;
      parse_record(record.data(), record.end(), dialect, fields);
      std::vector<Cell> cells(1 + dice.below(fields.size()));
      Buffer scratch;
      TextLayout(dialect).split(std::array{Row::of(record.view())}, cells.size(), cells.data(), scratch);
      for (std::size_t i = 0; i < cells.size(); ++i, ++checked) {
        REQUIRE((cells[i].null() ? Value() : Value(cells[i].text())) == value_of(fields[i], dialect));
      }
    }
  }
  CHECK(checked > 10'000);
}

TEST_CASE("rows and the line of a fault do not depend on where blocks are cut") {
  for (const std::uint64_t seed : Share().between(0, 200)) {
    INFO("seed ", seed);
    Dice dice(seed);
    const auto line_end = dice.pick<std::string>({"\n", "\r\n", "\r"});
    std::string text = "id,v" + line_end;
    Table table;
    std::size_t lines = 1;
    for (std::size_t id = 0; id < 60; ++id) {
      // Quoted values that look like rows invite a wrong guess.
      const std::string value =
          dice.one_in(3) ? "x\n7,y\n8,z\n" : dice.text("ab,\"\n", dice.one_in(20) ? 900 : 12);
      table.push_back({std::to_string(id), value});
      text += fmt::format("{},{}{}", id, csv_field(value), line_end);
      lines += 1 + static_cast<std::size_t>(std::ranges::count(value, '\n'));
    }
    const std::size_t block = 1 + dice.below(dice.one_in(2) ? 8 : 300);
    const auto threads = static_cast<unsigned>(1 + dice.below(4));
    const TextFile whole(dice.one_in(2) ? text : text.substr(0, text.size() - line_end.size()));
    if (dice.one_in(2)) {
      REQUIRE_FALSE(whole.source->hold_in_memory(1 << 20).empty());
    }
    REQUIRE(read_table(*whole.source, block, threads) == table);

    const TextFile faulty(fmt::format("{0}{1}{2}4,5{2}", text, dice.one_in(2) ? "1,2,3" : "1,\"2", line_end));
    const std::string failure = failure_of([&] { read_table(*faulty.source, block, threads); });
    REQUIRE_MESSAGE(contains(failure, fmt::format("t.csv:{}:", lines + 1)), failure);
  }
}

TEST_CASE("files as people save them read like the clean one") {
  for (const std::string_view text : {
           "id,name\n1,Ann\n2,Bo\n",
           "\xef\xbb\xbfid;name\r\n1;Ann\r\n2;Bo",
           "id|name\r\r\n1|Ann\r\r\n2|Bo\r\r\n",
           "\n\n  \nid\tname\n\n1\tAnn\n \n2\tBo\n\n",
           "\"sep=;\"\nid;name\n1;Ann\n2;Bo\n",
           " id , name \n1, Ann\n2, \"Bo\"\n",
           "id,name,,\n1,Ann,,\n2,Bo\n,,,\n",
           "id,name\n1,Ann,\n2,Bo,\n",
           "Customers\nid,name\n1,Ann\n2,Bo\n",
           "Customers,\n,\nid,name\n1,Ann\n2,Bo\n",
           "Customers, all regions, March\nid;name\n1;Ann\n2;Bo\n",
           "# made by \"export\n# on Monday\nid,name\n1,Ann\n2,Bo\n",
           "\"Customers\"\n\"as of\";\n\nid;name\n1;Ann\n2;Bo\n",
       }) {
    INFO(text);
    CHECK(reading_of(text) == "[id][name] <1><Ann> <2><Bo>");
    CHECK(reading_of(text, {}, {"id"}) == "[id][name] <1><Ann> <2><Bo>");
  }
}

TEST_CASE("what could be data is never dropped") {
  CHECK(reading_of(",v\n0,a\n1,b\n") == "[1][v] <0><a> <1><b>");
  CHECK(reading_of("k,v,\nA,x,\nB,y,note\nC,5,\n") == "[k][v][3] <A><x>- <B><y><note> <C><5>-");
  CHECK(reading_of("k,,v\nA,,x\nB,n,y\nC,,5\n") == "[k][2][v] <A>-<x> <B><n><y> <C>-<5>");
  CHECK(reading_of(",,v\n0,0,7\n1,0,8\n", {}, {"1"}) == "[1][2][v] <0><0><7> <1><0><8>");
  CHECK(reading_of("id,\n1,a\n") == "[id][2] <1><a>");
  CHECK(reading_of("name\nAnn\n\nSmith, Bo\n  \nCy\n") == "[name] <Ann> - <Smith, Bo> <  > <Cy>");
  CHECK(reading_of("price\n1,5\n2,5\n") == "[price] <1,5> <2,5>");
  CHECK(reading_of("id;price\n1;1,5\n2;2,5\n") == "[id][price] <1><1,5> <2><2,5>");
  CHECK(reading_of("id\tv\n1\t\"Ace\" Frey\n") == "[id][v] <1><\"Ace\" Frey>");
  CHECK(reading_of("id,v\n1, a\n") == "[id][v] <1>< a>");
  CHECK(reading_of("1,\n2,\n", {.no_header = true}) == "[1][2] <1>- <2>-");
  CHECK(reading_of("id,v\n1,NA\n2,\"NA\"\n3,\n", {.null = "NA"}) == "[id][v] <1>- <2><NA> <3><>");
  CHECK(reading_of("a\tb\nx\ry\t1\\\n2\\\t3\n\t\\\\N\n", {.escaped = true}) ==
        "[a][b] <x\ry><1\n2\t3> <><\\N>");
}

TEST_CASE("a file with two readings, or none, names the cause and the option") {
  CHECK(contains(reading_of("name\nSmith, Ann\nLee, Bo\n"), "--skip"));
  CHECK(reading_of("name\nSmith, Ann\nLee, Bo\n", {.skip = 0}) == "[name] <Smith, Ann> <Lee, Bo>");
  CHECK(contains(reading_of("Full name\nSmith, Ann\nLee, Bo\n"), "--skip"));
  CHECK(contains(reading_of("Made,today,,\n\nk,u,v,w\n1,2,3,4\n"), "--skip 2"));
  CHECK(reading_of("As of:,2024-01-31\nid,v\n1,a\n", {}, {"id"}) == "[id][v] <1><a>");
  CHECK(contains(reading_of("a,b;c\n1,2;3\n"), "--delimiter"));
  CHECK(contains(reading_of("id,v\n1,a,b\n2,c,d\n"), "t.csv:2: the row has 3 fields"));
  CHECK(contains(reading_of("id,v\n1,a\n2,b,\n"), "t.csv:3:"));
  CHECK(contains(reading_of("id,v\n1,\"a\n2,\"b\"\n"), "t.csv:2: a quote is not closed"));
  CHECK(contains(reading_of(std::string("\xff\xfei\0d\0\n\0", 8)), "--encoding"));
  CHECK(contains(reading_of("id\na\n\xff\n", {.encoding = "ascii"}), "t.csv:3: the text is not valid ascii"));
  CHECK(contains(reading_of("\r\n\r\n"), "is empty"));

  std::string late_value = "id,v,\n";
  for (int row = 0; row < 500; ++row) {
    late_value += "1,a,\n";
  }
  CHECK(contains(reading_of(late_value + "2,b,note\n"),
                 "t.csv:502: the row has a value after the last named column"));
}

TEST_CASE("compressed data reads whole, in several members too, and fails wherever it is cut") {
  for (const char* program : {"gzip", "zstd", "bzip2", "xz"}) {
    INFO(std::string(program));
    const auto compress = [&](const char* text) {
      return run({.arguments = {program, "-c"}, .input = text}).out;
    };
    const std::string first = compress("id,v\n1,a\n");
    const std::string both = first + compress("2,b\n");
    CHECK(reading_of(first) == "[id][v] <1><a>");
    CHECK(reading_of(both) == "[id][v] <1><a> <2><b>");
    for (std::size_t size = 6; size < both.size(); ++size) {
      INFO("cut at ", size);
      CHECK(contains(reading_of(both.substr(0, size)), "cut short") == (size != first.size()));
    }
  }
}

TEST_CASE("gzip members read whole wherever their headers and ends fall") {
  const ScratchFolder folder;
  std::string members = run({.arguments = {"gzip"}, .input = "id,v\n"}).out;
  const std::string value = "abc";
  const std::string name = folder.write(std::string(100, 'n'), "1," + value + "\n");
  const std::string member = run({.arguments = {"gzip", "-c", name}}).out;
  constexpr std::size_t kRows = 150'000;
  for (std::size_t row = 0; row < kRows; ++row) {
    members += member;
  }
  CHECK(read_table(*TextFile(members).source) == Table(kRows, {"1", value}));
  members[members.size() - 6] ^= 1;
  CHECK(contains(reading_of(members), "damaged"));
}

TEST_CASE("a file that shrinks while it is mapped is an error, not a crash") {
  std::string text = "id,v\n";
  while (text.size() < 100'000) {
    text += "1,abcdefgh\n";
  }
  const TextFile file(text);
  const std::string_view mapped = file.source->hold_in_memory(text.size());
  REQUIRE(mapped == text);
  std::filesystem::resize_file(file.folder.path("t.csv"), 10);
  CHECK(*static_cast<const volatile char*>(&mapped.back()) == '\0');
  CHECK(contains(failure_of([&] { file.source->verify_unchanged(); }), "changed while it was read"));
}

}  // namespace
}  // namespace rowdiff::test
