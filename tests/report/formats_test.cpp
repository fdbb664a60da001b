#include <doctest/doctest.h>

#include <map>
#include <random>

#include "report/excerpt.h"
#include "report/feed.h"
#include "report/glyph.h"
#include "report/summary_writer.h"

namespace rowdiff::test {
namespace {

using namespace std::string_literals;
constexpr auto kNull = std::nullopt;

Feed prices() {
  return Feed::of({"sku", "price", "label"}, {{.a = {"7", "9.90", "tea"}, .b = {"7", "9.95", "tea"}},
                                              {.a = {"8", "1", "same"}, .b = {"8", "1", "same"}},
                                              {.a = {"9", kNull, ""}},
                                              {.a = {"10", "-3", "x,y"}, .b = {"10", "-4", "@cell"}},
                                              {.b = {kNull, "2", "日本"}}});
}

// The value as it stands in an output with one row and one column.
std::string written(const std::string& name, const std::string& value, bool verbatim = false) {
  Feed feed = Feed::of({"v"}, {{.a = {value}}});
  feed.settings.output.verbatim = verbatim;
  const std::string output = feed.output(name);
  const std::map<std::string, std::string> starts = {
      {"x.csv", "only_a,,"}, {"x.txt", "v="}, {"x.jsonl", R"("v":)"}};
  const std::string& before = starts.at(name);
  const std::size_t start = output.find(before) + before.size();
  const std::size_t end = name == "x.jsonl" ? output.find("},") : output.size() - 1;
  return output.substr(start, end - start);
}

TEST_CASE("each format writes the three kinds") {
  CHECK(prices().output("x.csv") ==
        "diff,diff_columns,sku,price_a,price_b,label_a,label_b\n"
        "changed,price,7,9.90,9.95,tea,tea\n"
        "only_a,,9,,,\"\",\n"
        "changed,price|label,10,-3,-4,\"x,y\",'@cell\n"
        "only_b,,,,2,,日本\n");
  CHECK(prices().output("x.cells.csv") ==
        "diff,sku,column,a,b\n"
        "changed,7,price,9.90,9.95\n"
        "only_a,9,,,\n"
        "changed,10,price,-3,-4\n"
        "changed,10,label,\"x,y\",'@cell\n"
        "only_b,,,,\n");
  CHECK(
      prices().output("x.jsonl") ==
      R"({"diff":"changed","key":{"sku":"7"},"columns":["price"],"a":{"price":"9.90","label":"tea"},"b":{"price":"9.95","label":"tea"}}
{"diff":"only_a","key":{"sku":"9"},"columns":[],"a":{"price":null,"label":""},"b":null}
{"diff":"changed","key":{"sku":"10"},"columns":["price","label"],"a":{"price":"-3","label":"x,y"},"b":{"price":"-4","label":"@cell"}}
{"diff":"only_b","key":{"sku":null},"columns":[],"a":null,"b":{"price":"2","label":"日本"}}
)");
  CHECK(prices().output("x.txt") ==
        "diff     sku   column  A       B\n"
        "changed  7     price   9.90  → 9.95\n"
        "only_a   9     price=NULL  label=\"\"\n"
        "changed  10    price   -3    → -4\n"
        "               label   x,y   → @cell\n"
        "only_b   NULL  price=2  label=日本\n");
}

TEST_CASE("without differences only the delimited formats write a header") {
  const Feed feed = Feed::of({"k", "v"}, {});
  CHECK(feed.output("x.csv") == "diff,diff_columns,k,v_a,v_b\n");
  CHECK(feed.output("x.cells.csv") == "diff,k,column,a,b\n");
  CHECK(feed.output("x.jsonl").empty());
  CHECK(feed.output("x.txt").empty());
}

TEST_CASE("csv guards formulas and leaves numbers alone") {
  for (const std::string formula :
       {"=A1", "+A1", "-1+2", "@x", "\tx", "'x", "-", "--1", "-inf", "-nan", "-1e", "-.", "-0x1"}) {
    CHECK(written("x.csv", formula) == "'" + formula);
    CHECK(written("x.csv", formula, true) == formula);
  }
  for (const std::string plain : {"-1", "+1.5", "-.5", "-1e-7", "-1e999", "a=b"}) {
    CHECK(written("x.csv", plain) == plain);
  }
  CHECK(written("x.csv", "\rx") == "\"'\rx\"");
  CHECK(written("x.csv", R"(=f("a",1))") == R"x("'=f(""a"",1)")x");
}

TEST_CASE("a special byte is found at every place of every length") {
  for (std::size_t size = 1; size <= 35; ++size) {
    const std::string plain(size, 'x');
    CHECK(written("x.csv", plain) == plain);
    for (std::size_t at = 0; at < size; ++at) {
      const auto with = [&](const char* text) { return std::string(plain).replace(at, 1, text); };
      CHECK(written("x.csv", with("\n")) == '"' + with("\n") + '"');
      CHECK(written("x.jsonl", with("\n")) == '"' + with("\\n") + '"');
      CHECK(written("x.txt", with("\n")) == '"' + with("\\n") + '"');
    }
  }
}

TEST_CASE("names are guarded, quoted and kept apart") {
  const Feed odd = Feed::of({"=k", "-1", "a,b"}, {{.a = {"1", "x", "x"}, .b = {"1", "y", "x"}},
                                                  {.a = {"2", "x", "x"}, .b = {"2", "y", "y"}}});
  CHECK(odd.output("x.csv") ==
        "diff,diff_columns,'=k,'-1_a,'-1_b,\"a,b_a\",\"a,b_b\"\n"
        "changed,-1,1,x,y,x,x\n"
        "changed,\"'-1|a,b\",2,x,y,x,y\n");
  Feed colliding = Feed::of({"diff", "v_a", "a", "v"}, {});
  colliding.key_size = 3;
  CHECK(colliding.output("x.csv") == "diff,diff_columns,diff#2,v_a,a,v_a#2,v_b\n");
  CHECK(colliding.output("x.cells.csv") == "diff,diff#2,v_a,a#2,column,a,b\n");
}

TEST_CASE("jsonl keeps every byte") {
  CHECK(written("x.jsonl", "\0\x1f\"\\\t\x7f"s) == "\"\\u0000\\u001f\\\"\\\\\\t\x7f\"");
  CHECK(written("x.jsonl", "é😀\xe9") == R"("é😀\udce9")");
  CHECK(written("x.jsonl", "\xed\xa0\x80\xc0\xaf\xe2\x82") ==
        R"("\udced\udca0\udc80\udcc0\udcaf\udce2\udc82")");
}

TEST_CASE("binary is written in hex") {
  Feed feed = Feed::of({"k", "v"}, {{.a = {"\0\xff"s, ""}, .b = {"\0\xff"s, "=,"}}});
  feed.binary = {0, 1};
  CHECK(feed.output("x.csv").ends_with("changed,v,\\x00ff,\\x,\\x3d2c\n"));
  CHECK(feed.output("x.jsonl").ends_with(
      R"({"k":"\\x00ff"},"columns":["v"],"a":{"v":"\\x"},"b":{"v":"\\x3d2c"}})"
      "\n"));
  CHECK(feed.output("x.txt").ends_with("changed  \\x00ff  v       \\x  → \\x3d2c\n"));
}

TEST_CASE("text quotes what could be mistaken") {
  CHECK(written("x.txt", "NULL") == R"("NULL")");
  CHECK(written("x.txt", "a ") == R"("a ")");
  CHECK(written("x.txt", R"("a")") == R"("\"a\"")");
  CHECK(written("x.txt", R"(a\n)") == R"(a\n)");
  CHECK(written("x.txt", "\\\x1b[2J\xe9") == R"("\\\x1b[2J\xe9")");
  CHECK(written("x.txt", "e\u0301\u00a0\u200b\u009b") == R"("e\u0301\u00a0\u200b\u009b")");
}

TEST_CASE("text aligns by display width across slices") {
  Feed feed = Feed::of({"k", "v"},
                       {{.a = {"1", "a"}, .b = {"1", "b"}}, {.a = {"東京", "é\t"}, .b = {"東京", kNull}}});
  feed.keys_per_slice = 1;
  CHECK(feed.output("x.txt") ==
        "diff     k     column  A        B\n"
        "changed  1     v       a      → b\n"
        "changed  東京  v       \"é\\t\"  → NULL\n");
}

TEST_CASE("text keeps the difference of long values and wide rows in view") {
  const std::string side(5000, '.');
  const std::string long_values =
      Feed::of({"k", "v"}, {{.a = {"1", side + "left" + side}, .b = {"1", side + "RIGHT" + side}}})
          .output("x.txt");
  CHECK(long_values.find("..left..") != std::string::npos);
  CHECK(long_values.find("..RIGHT..") != std::string::npos);
  CHECK(display_width(long_values.substr(long_values.find("changed"))) <= 120);

  RowPair last_changed{.a = Values(500, "0"), .b = last_changed.a};
  last_changed.b.back() = "new";
  Feed wide = Feed::of({}, {last_changed, {.a = Values(500, "1")}});
  for (int i = 0; i < 500; ++i) {
    wide.names.push_back("c" + std::to_string(i));
  }
  const std::string wide_rows = wide.output("x.txt");
  CHECK(wide_rows.find("c499    0  → new\n") != std::string::npos);
  CHECK(wide_rows.ends_with("c14=1  +485 more\n"));
}

TEST_CASE("text bounds a line of characters that have no width") {
  std::string marks;
  for (int i = 0; i < 30; ++i) {
    marks += "\u0e31";
  }
  const std::string text =
      Feed::of(std::vector<std::string>(100, "c"), {{.a = Values(100, marks)}}).output("x.txt");
  CHECK(text.ends_with(" more\n"));
  CHECK(text.size() < 1300);
}

// Checks that the runs make up the text, cut between glyphs, and returns the width shown.
std::size_t checked_width(const Excerpt& shown, const std::string& text) {
  std::string whole;
  std::size_t width = 0;
  for (const Excerpt::Run& run : shown.runs()) {
    whole += printable(run.text);
    width += run.role == Excerpt::Role::left_out ? 1 : display_width(run.text);
  }
  CHECK(whole == printable(text));
  return width;
}

TEST_CASE("excerpts fit their width and cut no character") {
  const std::vector<std::string> pieces = {"a", " ", "é", "è", "ĩ", "日", "😀", "\n", "\xff", "\u200b"};
  std::mt19937 random(1);
  const auto text = [&] {
    std::string made;
    for (std::size_t left = random() % 3 == 0 ? random() % 40 : random() % 3; left > 0; --left) {
      made += pieces[random() % pieces.size()];
    }
    return made;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string before = text();
    const std::string after = text();
    const std::string a = std::string(before).append(text()).append(after);
    const std::string b = std::string(before).append(text()).append(after);
    const std::size_t width = 8 + (random() % 40);
    const std::array<Excerpt, 2> both = contrast(a, b, width);
    CHECK(checked_width(both[0], a) <= width);
    CHECK(checked_width(both[1], b) <= width);
    CHECK(checked_width(excerpt(a, width), a) <= width);
  }
}

Summary different() {
  return {.a = {.source = "old\x1b.csv", .rows = 1200, .unpaired = 200, .duplicate_keys = 1},
          .b = {.source = "new.csv", .rows = 1000, .unpaired_columns = {"extra"}},
          .key = {"id"},
          .equal = 900,
          .changed = 100,
          .columns = {{.name = "name", .changed = 4, .examined = 4, .causes = {{"letter_case", 1}}},
                      {.name = "quiet"},
                      {.name = "sum\xe9",
                       .changed = 99,
                       .forgiven = 2,
                       .examined = 50,
                       .largest_gap = "0.02",
                       .remedy = "--tolerance 0.02"}},
          .written = 5,
          .cut_by_limit = true,
          .seconds = 0.25};
}

TEST_CASE("the summary in words") {
  CHECK(summary_in_words({.equal = 1200, .passed = true}, false) == "Equal: all 1,200 rows match.\n");
  CHECK(summary_in_words(different(), false) ==
        "Different: 300 rows differ, and 1 column is on one side only.\n"
        "  A  1,200 rows  old\\x1b.csv\n"
        "  B  1,000 rows  new.csv\n"
        "  900 equal, 100 changed, 200 only in A, 0 only in B\n"
        "  Column only in B: extra (pair with --map, or leave out with --ignore)\n"
        "    sum\\xe9  99 changed, 2 forgiven: largest gap at least 0.02; try --tolerance 0.02\n"
        "    name      4 changed: letter case (25.0%)\n"
        "  1 key repeats in A.\n"
        "  --limit cut the output at 5 differences; the counts are complete.\n");
  const Summary unpaired{
      .a = {.rows = 1, .unpaired = 1},
      .key_mismatch = {{.key_a = "7", .key_b = "007", .explanation = "zeros", .remedy = "--x"}}};
  CHECK(summary_in_words(unpaired, false)
            .ends_with("  No keys pair up: zeros; try --x\n    a key of A: 7\n    a key of B: 007\n"));
}

TEST_CASE("the summary as JSON") {
  CHECK(
      summary_as_json(different())
          .starts_with(
              R"({"result":"different","passed":false,"key":["id"],"rows_a":1200,"rows_b":1000,"equal":900,)"
              R"("changed":100,"only_a":200,"only_b":0,"duplicate_keys_a":1,"duplicate_keys_b":0,"columns_only_a":[],)"
              R"("columns_only_b":["extra"],"columns":{"name":{"changed":4,"forgiven":0,"causes":{"letter_case":1}},)"
              R"("quiet":{"changed":0,"forgiven":0,"causes":{}},"sum\udce9":{"changed":99,"forgiven":2,"causes":{},)"
              R"("examined":50,"largest_gap":"0.02","remedy":"--tolerance 0.02"}},"method":"merge","fetched_a":0,)"
              R"("fetched_b":0,"spilled_bytes":0,"seconds":0.250,)"));
  CHECK(failure_as_json("a \"b\"", 1) ==
        R"({"result":"error","passed":false,"error":"a \"b\"","seconds":1.000})"
        "\n");
}

}  // namespace
}  // namespace rowdiff::test
