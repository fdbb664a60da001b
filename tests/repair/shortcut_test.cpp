// The shortcut is held to the general way, on cells that are nearly what it takes.

#include "report/sql/shortcut.h"

#include <doctest/doctest.h>

#include <random>

#include "db/literal.h"
#include "row/conversion.h"

namespace rowdiff {
namespace {

using db::Capacity;
using db::Engine;

struct Destination {
  Kind kind;
  Capacity capacity;
  Affinity affinity = Affinity::none;
};

std::vector<std::string> cells() {
  const std::vector<std::string> samples{"0",
                                         "-7",
                                         "99",
                                         "127",
                                         "12.50",
                                         "-0.5",
                                         "0.0012",
                                         "999.99",
                                         "123456789.12345",
                                         "true",
                                         "No",
                                         "abc",
                                         "inf",
                                         "e5",
                                         "2024-02-28",
                                         "1970-01-01 00:00:00",
                                         "2037-12-31 23:59:59.120",
                                         "2023-04-30 09:05:00+00",
                                         "1999-10-10 20:00:00.5Z"};
  constexpr std::string_view kBytes = "000123456789-.: +'eTZ\\";
  std::mt19937 random(1);
  std::vector<std::string> made = samples;
  for (int round = 0; round < 3000; ++round) {
    std::string text = samples[random() % samples.size()];
    for (auto changes = 1 + (random() % 2); changes > 0; --changes) {
      text.replace(random() % (text.size() + 1), random() % 2, random() % 4 == 0 ? 0 : 1,
                   kBytes[random() % kBytes.size()]);
    }
    made.push_back(text);
  }
  return made;
}

void check_destination(Engine engine, const Destination& to, const std::vector<std::string>& texts) {
  const Terms terms{.b = {.kind = to.kind, .affinity = to.affinity}};
  const db::SqlColumn column{.column = {.kind = to.kind}};
  const CellRule rule(terms);
  const Shortcut shortcut(terms, engine, column, to.capacity);
  const db::ColumnLiteral literal({.engine = engine}, column);
  int taken = 0;
  for (const std::string& text : texts) {
    Buffer padded;
    Buffer quick;
    padded.append(text);
    const Cell cell = Cell::of(padded.view());
    if (!shortcut.append(cell, quick)) {
      continue;
    }
    ++taken;
    Buffer store;
    Buffer general;
    const std::optional<Cell> value = counterpart(rule, Side::a, cell, store);
    if (value && to.capacity.misfit(to.kind, *value).empty()) {
      literal.append(*value, general);
    }
    if (quick.view() != general.view()) {
      FAIL_CHECK(text, " as ", std::string(name_of(to.kind)), " is ", std::string(quick.view()), ", not ",
                 std::string(general.view()));
    }
  }
  CHECK_MESSAGE(taken > 10, std::string(name_of(to.kind)));
}

}  // namespace

TEST_CASE("the shortcut writes what the general way does") {
  const std::vector<std::string> texts = cells();
  for (const Engine engine : {Engine::postgresql, Engine::mariadb}) {
    for (const Destination& to : std::vector<Destination>{
             {Kind::integer, {.range = Capacity::Range{.least = -128, .greatest = 127}}},
             {Kind::integer, {.range = Capacity::Range{.greatest = 65'535}}},
             {Kind::decimal, {}},
             {Kind::decimal, {.whole_digits = 3, .decimals = 2, .is_unsigned = true}},
             {Kind::float64, {}},
             {Kind::text, {.max_characters = 5}},
             {Kind::padded_text, {.max_characters = 20}},
             {Kind::date, {}},
             {Kind::timestamp, {.decimals = 2}},
             {Kind::instant, {.decimals = 6}},
             {Kind::instant,
              {.range = Capacity::Range{.least = 1, .greatest = 2'147'483'647}, .decimals = 0}},
         }) {
      check_destination(engine, to, texts);
    }
  }
  check_destination(Engine::postgresql, {.kind = Kind::boolean}, texts);
  for (const Affinity affinity : {Affinity::text, Affinity::numeric, Affinity::real}) {
    check_destination(Engine::sqlite, {.kind = Kind::dynamic, .affinity = affinity}, texts);
  }
  check_destination(Engine::sqlite, {Kind::dynamic, {.storage_class = Tag::integer}, Affinity::numeric},
                    texts);
}

}  // namespace rowdiff
