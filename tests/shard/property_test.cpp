// Shards give the answer of one run, for every kind of source and key, also when the tables grow after the
// plan.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>
#include <optional>
#include <set>

#include "support/dice.h"
#include "support/process.h"
#include "support/scratch_database.h"
#include "support/scratch_folder.h"
#include "support/share.h"
#include "support/summary_text.h"

namespace rowdiff::test {
namespace {

using Words = std::vector<std::string>;
using Value = std::optional<std::string>;
using Record = std::vector<Value>;

struct KeyType {
  std::array<std::string, 4> declared;  // by engine; empty where it is not tried
  std::string (*value)(std::size_t);    // different numbers may give the same key
  Words rules;                          // under which keys pair otherwise
  bool binary = false;
};

std::string word(std::size_t number) {
  static const Words letters{"a", "B", "b", "Z", " ", "é", "_", "10", "9", "'", "ß", "😀"};
  std::string text = "k";
  for (; number > 0; number /= letters.size()) {
    text += letters[number % letters.size()];
  }
  return text;
}

const std::vector<KeyType>& key_types() {
  static const std::vector<KeyType> types{
      {.declared = {"integer", "bigint", "bigint", "bigint"},
       .value =
           [](std::size_t n) {
             return std::to_string((static_cast<long>(n) - 40) * (n % 7 == 0 ? 99'999'999'999 : 1));
           },
       .rules = {"--type=k0=text"}},
      {.declared = {"numeric", "numeric", "decimal(12,3)"},
       .value =
           [](std::size_t n) { return fmt::format("{}.{:03}", static_cast<long>(n / 8) - 9, n % 8 * 125); },
       .rules = {"--type=k0=number"}},
      {.declared = {"real", "float8", "double"},
       .value = [](std::size_t n) { return fmt::format("{}", (static_cast<double>(n) - 50) / 10); },
       .rules = {"--by-value"}},
      {.declared = {"text", "text", "varchar(40)"},
       .value = word,
       .rules = {"--ignore-case=all", "--trim=all"}},
      {.declared = {"char(12)", "char(12)", "char(12)"}, .value = word, .rules = {"--empty-is-null"}},
      {.declared = {"date", "date", "date"},
       .value =
           [](std::size_t n) {
             return fmt::format("{}-{:02}-{:02}", 1950 + (n / 4), 1 + (n % 12), 1 + (n % 28));
           },
       .rules = {"--type=k0=timestamp"}},
      {.declared = {"datetime", "timestamp", "datetime(3)"},
       .value =
           [](std::size_t n) {
             return fmt::format("2024-03-31 {:02}:{:02}:00.{:03}", n % 5, n % 60, n % 3 * 250);
           },
       .rules = {"--time-zone-a=Europe/Berlin"}},
      {.declared = {"text", "uuid", "uuid"},
       .value =
           [](std::size_t n) {
             return fmt::format("{:08x}-0000-1000-8000-{:012x}",
                                static_cast<std::uint32_t>(n * 2'654'435'761), n * 77);
           },
       .rules = {"--type=k0=uuid"}},
      {.declared = {"blob", "bytea", "varbinary(8)"},
       .value =
           [](std::size_t n) {
             return fmt::format("{:02x}{}", n * 37 % 256, std::array{"", "00", "ff27"}.at(n % 3));
           },
       .rules = {"--empty-is-null"},
       .binary = true},
  };
  return types;
}

enum class Form : std::uint8_t { sqlite, postgresql, mariadb, virtuoso, csv, gzip, dump, query };

// Two tables with the columns k0, perhaps k1, then v and w.
struct Tables {
  std::vector<const KeyType*> key;
  bool nullable = false;
  std::array<std::vector<Record>, 2> rows;
};

Tables make_tables(const KeyType& first, bool only_integers, Dice& dice) {
  Tables tables{.key = {&first}, .nullable = dice.below(3) == 0};
  if (dice.below(2) == 0) {
    tables.key.push_back(&key_types()[only_integers ? 0 : dice.below(key_types().size())]);
  }
  for (std::size_t row = 0, rows = dice.one_of<std::size_t>({0, 5, 150, 150, 150, 150}); row < rows; ++row) {
    Record record;
    for (const KeyType* type : tables.key) {
      // Most rows of a composite key share its first value.
      const bool usual = record.empty() && tables.key.size() > 1 && dice.below(4) > 0;
      record.push_back(tables.nullable && dice.below(8) == 0 ? Value()
                                                             : type->value(usual ? 30 : dice.below(200)));
    }
    record.insert(record.end(), {std::to_string(dice.below(3)), "note"});
    const std::size_t fate = dice.below(12);
    if (fate != 0) {
      tables.rows[0].push_back(record);
    }
    record.back() = fate == 2 ? "Note" : record.back();
    record[tables.key.size()] = fate == 3 ? Value() : record[tables.key.size()];
    if (fate != 1) {
      tables.rows[1].push_back(record);
    }
  }
  return tables;
}

// One side in one form. It starts with some of its rows.
class TestSide {
 public:
  TestSide(const Tables& tables, std::size_t side, Form form,
           const std::vector<const ScratchDatabase*>& servers, const ScratchFolder& folder, Dice& dice)
      : tables_(tables),
        rows_(tables.rows.at(side)),
        form_(form),
        folder_(folder),
        suffix_(side == 0 ? "a" : "b") {
    static int tables_made = 0;
    table_ = fmt::format("t{}", ++tables_made);
    if (form <= Form::virtuoso || form == Form::query || (form == Form::dump && dice.below(4) > 0)) {
      database_ = servers.at(form <= Form::virtuoso ? static_cast<std::size_t>(form) : dice.below(3));
      create(dice.below(4) > 0);
    }
    fill(dice.below(2) == 0 ? rows_.size() : rows_.size() / 2);
  }

  void fill_up() { fill(rows_.size()); }

  std::string source() const {
    if (form_ == Form::dump || database_ == nullptr) {
      return suffix_ + (form_ == Form::dump ? ".rdump" : ".csv");
    }
    return database_->source();
  }

  Words options() const {
    if (form_ == Form::query) {
      return {fmt::format("--query-{}=select * from {}", suffix_, table_)};
    }
    return form_ <= Form::virtuoso ? Words{fmt::format("--table-{}={}", suffix_, table_)} : Words{};
  }

  std::string key() const { return tables_.key.size() == 1 ? "k0" : "k0,k1"; }

 private:
  // With `indexed`, a serial number makes the key unique.
  void create(bool indexed) const {
    std::string columns;
    for (std::size_t place = 0; place < tables_.key.size(); ++place) {
      columns += fmt::format("k{} {}{}, ", place,
                             tables_.key[place]->declared.at(static_cast<std::size_t>(database_->engine())),
                             tables_.nullable ? "" : " not null");
    }
    database_->execute(fmt::format("create table {} ({}v integer, w varchar(9), serial integer not null{});",
                                   table_, columns,
                                   indexed ? fmt::format(", unique ({}, serial)", key()) : ""));
  }

  std::string spelled(const Record& record, std::size_t place) const {
    if (!record[place]) {
      return database_ == nullptr ? "" : "null";
    }
    std::string text = *record[place];
    const bool binary = place < tables_.key.size() && tables_.key[place]->binary;
    if (database_ == nullptr) {
      return (binary ? "\\x" : "") + text;
    }
    if (binary) {
      return (database_->engine() == Engine::postgresql ? "'\\x" : "X'") + text + "'";
    }
    if (database_->engine() == Engine::virtuoso && place <= tables_.key.size()) {
      return text;
    }
    for (std::size_t at = 0; (at = text.find('\'', at)) != std::string::npos; at += 2) {
      text.insert(at, "'");
    }
    return "'" + text + "'";
  }

  void fill(std::size_t end) {
    Words lines;
    for (std::size_t row = database_ == nullptr ? 0 : filled_; row < end; ++row) {
      Words cells;
      for (std::size_t place = 0; place < rows_[row].size(); ++place) {
        cells.push_back(spelled(rows_[row], place));
      }
      lines.push_back(fmt::format("{},{}", fmt::join(cells, ","), row));
    }
    filled_ = end;
    if (database_ == nullptr) {
      const std::string text = fmt::format("{},v,w,serial\n{}\n", key(), fmt::join(lines, "\n"));
      folder_.write(suffix_ + ".csv",
                    form_ == Form::gzip ? run({.arguments = {"gzip"}, .input = text}).out : text);
    } else if (!lines.empty()) {
      const std::string insert = fmt::format("insert into {} values (", table_);
      database_->execute(
          fmt::format("{}{});", insert, fmt::join(lines, form_ == Form::virtuoso ? ");\n" + insert : "),(")));
    }
    if (form_ == Form::dump) {
      Command dump{.arguments = {build_path("rowdiff"), "dump", "--key=" + key(), "--output=" + source()},
                   .folder = folder_.path()};
      dump.arguments.push_back(database_ == nullptr ? suffix_ + ".csv" : database_->source());
      dump.arguments.push_back(database_ == nullptr ? "--quiet" : "--table=" + table_);
      REQUIRE(run(dump).status == 0);
    }
  }

  const Tables& tables_;
  const std::vector<Record>& rows_;
  Form form_;
  const ScratchFolder& folder_;
  std::string suffix_;
  std::string table_;
  const ScratchDatabase* database_ = nullptr;
  std::size_t filled_ = 0;
};

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words random_options(const Tables& tables, const std::string& key, Dice& dice) {
  Words options{"--ignore=serial"};
  options = joined(options, dice.below(8) == 0 ? Words{} : Words{"--key=" + key});
  options = joined(options, dice.below(5) == 0 ? tables.key[0]->rules : Words{});
  return joined(options, dice.one_of<Words>({{},
                                             {},
                                             {},
                                             {"--odbc"},
                                             {"--ignore-case=w"},
                                             {"--limit=7"},
                                             {"--only=only_b", "--allow=10%"},
                                             {"--sort=database"},
                                             {"--method=checksum"},
                                             {"--recheck=0s"},
                                             {"--memory=16M", "--threads=1"}}));
}

// Returns the plan.
std::string check_against_one_run(std::array<TestSide, 2>& sides, const Words& options,
                                  const ScratchFolder& folder, std::size_t shards) {
  const auto rowdiff = [&](const Words& arguments) {
    return run({.arguments = joined({build_path("rowdiff")}, arguments),
                .environment = passwords_of(sides[0].source(), sides[1].source()),
                .folder = folder.path()});
  };
  const Words comparison = joined(joined({sides[0].source(), sides[1].source()}, sides[0].options()),
                                  joined(sides[1].options(), options));
  INFO(fmt::format("{} in {} shards", fmt::join(comparison, " "), shards));
  const Outcome planned =
      rowdiff(joined({"shard", "plan", fmt::format("--shards={}", shards), "-o", "plan.json"}, comparison));
  REQUIRE_MESSAGE(planned.status == 0, planned.err);
  sides[0].fill_up();
  sides[1].fill_up();

  Words combine{
      "shard", "combine", "plan.json", "--format=jsonl", "--output=parts.csv", "--summary=parts.json"};
  for (std::size_t shard = shards; shard-- > 0;) {
    combine.push_back(fmt::format("part{}", shard));
    const Outcome ran = rowdiff({"shard", "run", "plan.json", std::to_string(shard), "-o", combine.back()});
    REQUIRE_MESSAGE(ran.status == 0, ran.err);
  }
  const Outcome combined = rowdiff(combine);
  const Outcome whole =
      rowdiff(joined(comparison, {"--format=jsonl", "--output=whole.csv", "--summary=whole.json"}));
  REQUIRE_MESSAGE(whole.status < 2, whole.err);
  REQUIRE_MESSAGE(combined.status == whole.status, combined.err);
  CHECK(combined.out == whole.out);
  CHECK(folder.read("parts.csv") == folder.read("whole.csv"));
  CHECK(without_costs(folder.read("parts.json")) == without_costs(folder.read("whole.json")));
  return folder.read("plan.json");
}

}  // namespace

TEST_CASE("shards give the answer of one run") {
  Dice dice;
  std::list<ScratchDatabase> databases;
  std::vector<const ScratchDatabase*> servers;
  for (const Engine engine : {Engine::sqlite, Engine::postgresql, Engine::mariadb, Engine::virtuoso}) {
    servers.push_back(&databases.emplace_back(engine));
  }
  std::set<std::pair<Form, std::string>> ways;
  const auto trial = [&](const KeyType& type, Form form, Form other) {
    const ScratchFolder folder;
    const Tables tables = make_tables(type, form == Form::virtuoso, dice);
    const bool swapped = dice.below(2) == 0;
    std::array sides{TestSide(tables, 0, swapped ? other : form, servers, folder, dice),
                     TestSide(tables, 1, swapped ? form : other, servers, folder, dice)};
    const std::string plan = check_against_one_run(sides, random_options(tables, sides[0].key(), dice),
                                                   folder, dice.one_of<std::size_t>({1, 2, 3, 3, 4, 5}));
    const std::size_t access = plan.find("\"access\": ", plan.find(swapped ? "\"b\": {" : "\"a\": {"));
    ways.emplace(form,
                 plan.find(R"("split": "hash")") != std::string::npos ? "hash" : plan.substr(access + 11, 3));
  };
  const std::vector<Form> usual{Form::sqlite, Form::postgresql, Form::mariadb, Form::csv,
                                Form::gzip,   Form::dump,       Form::query};
  Share share;
  for (const KeyType& type : key_types()) {
    for (const Form form : share.of(usual)) {
      trial(type, form, dice.below(3) == 0 ? form : dice.one_of(usual));
    }
  }
  // Every way of reading has to have its turn, whatever the seed.
  const std::vector<std::pair<Form, std::string>> needed{
      {Form::sqlite, "sql"}, {Form::postgresql, "sql"}, {Form::mariadb, "sql"}, {Form::virtuoso, "sql"},
      {Form::query, "sql"},  {Form::dump, "blo"},       {Form::csv, "sca"},     {Form::gzip, "hash"}};
  for (const auto& way : needed) {
    for (int tries = 0; tries < 20 && !ways.contains(way); ++tries) {
      trial(key_types()[0], way.first, way.second == "hash" ? Form::csv : Form::postgresql);
    }
    CHECK_MESSAGE(ways.contains(way), way.second << " for form " << static_cast<int>(way.first));
  }
}

}  // namespace rowdiff::test
