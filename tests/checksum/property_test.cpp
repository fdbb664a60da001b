// Both methods give the same answer: for every pair of related types, and for random tables.

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "checksum/both_methods.h"
#include "support/dice.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

struct Servers {
  ScratchDatabase postgresql{kPostgresql};
  ScratchDatabase mariadb{kMariadb};

  const ScratchDatabase& of(Engine engine) const { return engine == kPostgresql ? postgresql : mariadb; }
};

struct Type {
  Engine engine;
  std::string name;
  std::string values;  // literals that are easily taken for one another, with semicolons between
};

struct Family {
  std::vector<Type> types;
  Words rules;
};

Family numbers() {
  const std::string floats =
      "0;'-0';1;0.1;0.10000000149011612;16777215;16777216;1e15;0.00001;1234567890123456789";
  const std::string texts = "'0';'1';'1.5';'1.50';'01';'0.1';'t';'NaN';'';'1.500';'-1'";
  return {.types = {{kPostgresql, "bigint",
                     "0;1;-1;16777215;1000000000000000;1234567890123456789;1234567890123456800"},
                    {kPostgresql, "numeric",
                     "0;1;1.0;1.5;1.500;10;0.1;0.10000000149011612;'NaN';1234567890123456800"},
                    {kPostgresql, "real", floats + ";'NaN'"},
                    {kPostgresql, "float8", floats + ";'NaN'"},
                    {kPostgresql, "boolean", "true;false"},
                    {kPostgresql, "bit(64)", "1::bigint::bit(64);(-1)::bigint::bit(64)"},
                    {kPostgresql, "bit(2)", "B'01';B'10'"},
                    {kPostgresql, "text", texts},
                    {kMariadb, "bigint zerofill", "0;1;10;16777215;18446744073709551615;1234567890123456800"},
                    {kMariadb, "decimal(40,3)", "0;1;-1;1.5;10;100;0.1;1234567890123456800"},
                    {kMariadb, "float", floats},
                    {kMariadb, "double", floats},
                    {kMariadb, "bit(8)", "0;1;10;49"},
                    {kMariadb, "varchar(9)", texts}},
          .rules = {"--tolerance=0.5", "--type=v=text", "--type=v=number", "--type=v=boolean",
                    "--empty-is-null"}};
}

Family times() {
  const std::string days = "'2024-01-10';'2024-01-01';'2024-10-27';";
  const std::string clocks = days + "'2024-01-10 00:00:00.5';'2024-01-10 00:00:10';'2024-10-27 02:30:00';";
  const std::string far = "'0044-03-15';'0044-03-15 BC';'infinity';'-infinity'";
  const std::string odd = "'0044-03-15';'0000-00-00';'2024-02-30'";
  const std::string texts =
      clocks + "'2024-01-10 00:00:00';'infinity';'0044-03-15 00:00:00 BC';'2024-02-30 00:00:00';'10:00:00'";
  return {.types = {{kPostgresql, "date", days + far},
                    {kPostgresql, "timestamp", clocks + far},
                    {kPostgresql, "timestamptz", clocks + far},
                    {kPostgresql, "time", "'10:00:00';'10:00:00.5';'24:00:00';'00:00:00'"},
                    {kPostgresql, "text", texts},
                    {kMariadb, "date", days + odd},
                    {kMariadb, "datetime", clocks + odd},
                    {kMariadb, "datetime(6)", clocks + odd},
                    {kMariadb, "timestamp(3) null", clocks + "'0000-00-00'"},
                    {kMariadb, "time(2)", "'10:00:00';'10:00:00.5';'-10:00:00';'24:00:00';'100:00:00'"},
                    {kMariadb, "varchar(30)", texts}},
          .rules = {"--time-zone=Europe/Berlin", "--time-zone-a=Europe/Berlin", "--time-zone-b=+03:00",
                    "--time-tolerance=1s", "--type=v=timestamp", "--type=v=text"}};
}

Family texts() {
  const std::string words = "'';' ';'a';'a ';'a   ';'A';' a';'é';'Ã©';'1:a';'[1]'";
  const std::string json = R"('[1]';'[1.0]';'[ 1]';'"a"';'"A"';'null';'{"a": 1, "b": 2}';'{"b": 2, "a": 1}')";
  return {.types = {{kPostgresql, "text", words},
                    {kPostgresql, "char(4)", words},
                    {kPostgresql, "bpchar", words},
                    {kPostgresql, "text collate blind", words},
                    {kPostgresql, "mood", "'a';'A';'a '"},
                    {kPostgresql, "json", json},
                    {kPostgresql, "jsonb", json},
                    {kMariadb, "text", words},
                    {kMariadb, "char(4)", words},
                    {kMariadb, "varchar(4) character set latin1", words},
                    {kMariadb, "enum('b', 'a')", "'a';'b'"},
                    {kMariadb, "json", json}},
          .rules = {"--trim=all", "--ignore-case=all", "--empty-is-null"}};
}

Family bytes() {
  const std::string uuids = "'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';'00000000-0000-1000-8000-000000000000'";
  const std::string texts =
      uuids + ";'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11';'a0eebc999c0b4ef8bb6d6bb9bd380a11';'';'61'";
  return {
      .types = {{kPostgresql, "uuid", uuids},
                {kPostgresql, "bytea", R"('';'a';'\x00';'\xff';'\xa0eebc999c0b4ef8bb6d6bb9bd380a11')"},
                {kPostgresql, "text", texts},
                {kMariadb, "uuid", uuids},
                {kMariadb, "varbinary(16)", "'';'a';x'00';x'fe';x'ff';x'a0eebc999c0b4ef8bb6d6bb9bd380a11'"},
                {kMariadb, "char(36)", texts}},
      .rules = {"--type=v=uuid", "--empty-is-null"}};
}

// Tables aN and bN between them pair each value with each other one. The ids are so far apart that each pair
// has a group to itself, and enough NULLs follow to keep the merge method from taking over.
void create_crossed_tables(const ScratchDatabase& database, const Type& type, std::size_t number) {
  constexpr std::size_t kSlots = 12;
  constexpr std::size_t kSpacing = 400;
  Words values{"null"};
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = type.values.find(';', start);
    values.push_back(type.values.substr(start, end - start));
  }
  REQUIRE(values.size() <= kSlots);
  std::string sql = type.engine == kPostgresql
                        ? "set timezone = 'UTC';"
                        : "set time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES';";
  for (const char side : {'a', 'b'}) {
    Words rows;
    for (std::size_t i = 0; i < kSlots * kSlots; ++i) {
      rows.push_back(fmt::format("({}, {})", i * kSpacing,
                                 values[(side == 'a' ? i / kSlots : i % kSlots) % values.size()]));
    }
    sql += fmt::format(
        "create table {0}{1} (id int primary key, v {2}); insert into {0}{1} values {3}; "
        "insert into {0}{1} (id) select 60000 + seq from {4};",
        side, number, type.name, fmt::join(rows, ", "), series(type.engine, 200));
  }
  database.execute(sql);
}

void compare_all_pairs(const Family& family) {
  const Servers servers;
  servers.postgresql.execute(
      "create type mood as enum ('a', 'A', 'a '); "
      "create collation blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
  for (std::size_t i = 0; i < family.types.size(); ++i) {
    create_crossed_tables(servers.of(family.types[i].engine), family.types[i], i);
  }
  Dice dice;
  Share share;
  for (std::size_t one = 0; one < family.types.size(); ++one) {
    for (const std::size_t other : share.between(one, family.types.size())) {
      const std::size_t a = dice.below(2) == 0 ? one : other;
      const std::size_t b = one + other - a;
      INFO(family.types[a].name, " against ", family.types[b].name);
      const auto compare = [&](Words options) {
        options.insert(options.end(), {fmt::format("--table-a=a{}", a), fmt::format("--table-b=b{}", b)});
        return compare_both_ways(servers.of(family.types[a].engine), servers.of(family.types[b].engine),
                                 options);
      };
      CHECK((compare({}).by_checksums() || a != b));
      const std::string rule = dice.one_of(family.rules);
      std::vector<Words> variants{{rule}, {"--key=v", "--ignore=id"}};
      if (rule.find("tolerance") == std::string::npos) {
        variants.push_back({"--key=v", "--ignore=id", rule});
      }
      compare(dice.one_of(variants));
    }
  }
}

// Columns k and l, from the row number `seq`.
struct KeyShape {
  std::string type;
  std::string value;
  std::string key = "k";
  bool unique = true;
  std::string second = "seq % 3";
};

std::vector<KeyShape> key_shapes() {
  return {
      {.type = "int", .value = "seq - 150"},
      {.type = "bigint", .value = "seq * seq * seq * 1000 - 99"},
      {.type = "bigint",
       .value = "case seq % 3 when 0 then 9223372036854775807 - (seq - 3) when 1 then -9223372036854775807 + "
                "(seq - 2) else seq end"},
      {.type = "bigint", .value = "case seq when 2 then 4611686018427387904 else seq end"},
      {.type = "int", .value = "floor(seq / 3)", .key = "k,l"},
      {.type = "int", .value = "floor(seq / 3)", .key = "l,k"},
      {.type = "int", .value = "seq % 2", .key = "k,l", .second = "seq"},
      {.type = "varchar(40)",
       .value = "concat(case seq % 4 when 0 then 'é' when 1 then 'Z ' else '_a' end, seq)"},
      {.type = "char(40)", .value = "concat('k', floor(seq / 3))", .key = "k,l"},
      {.type = "uuid",
       .value = "cast(concat('00000000-0000-1000-8000-', right(md5(concat(seq)), 12)) as uuid)"},
      {.type = "decimal(12,2)", .value = "seq * 0.25"},
      {.type = "date", .value = "cast(concat(1000 + seq % 8000, '-01-0', 1 + seq % 7) as date)"},
      {.type = "int", .value = "nullif(floor(seq / 2), 7)", .unique = false},
      {.type = "varchar(9)", .value = "nullif(concat(seq % 5000), '3')", .key = "k,l", .unique = false},
      {.type = "int", .value = "floor(seq / 2)", .key = "", .unique = false}};
}

std::string table_sql(Engine engine, const std::string& name, const KeyShape& shape, bool indexed, int rows) {
  const std::string index = shape.key == "k" ? ", primary key (k)" : ", primary key (k, l)";
  return fmt::format(
      "create table {0} (k {1}, l int, n int, amount decimal(9,2), note varchar(20), x float8{2}); insert "
      "into {0} select {3}, {4}, floor(seq / 2), seq % 977 * 0.05, nullif(concat('ü|', seq % 11), 'ü|0'), "
      "seq % 13 * 0.125 from {5};",
      name, shape.type, indexed ? index : "", shape.value, shape.second, series(engine, rows));
}

std::string planted_change(Dice& dice, const std::string& table, bool may_repeat, const std::string& where) {
  Words changes{"delete from {0} where {1};", "update {0} set amount = amount + 0.01 where {1};",
                "update {0} set note = coalesce(upper(note), '') where {1};",
                "update {0} set x = null, note = concat(note, ' ') where {1};"};
  if (may_repeat) {
    changes.emplace_back("insert into {0} select * from {0} where {1};");
  }
  return fmt::format(fmt::runtime(dice.one_of(changes)), table, where);
}

void compare_random_tables(const Servers& servers, Dice& dice, const KeyShape& shape, std::size_t trial) {
  const int rows = dice.one_of<int>({0, 5, 900, 900, 30'000, 30'000});
  const bool indexed = shape.unique && dice.below(4) > 0;
  const bool few_differ = dice.below(5) > 0;
  const bool as_queries = dice.below(5) == 0;
  Words options{dice.one_of<std::string>(
      {"--sort=local", "--odbc", "--sort=database", "--memory=16M", "--where=n % 5 > 0"})};
  // Of many changed cells, each thread examines a sample of its own.
  options.emplace_back(few_differ ? "--threads=3" : "--threads=1");
  if (!shape.key.empty()) {
    options.push_back("--key=" + shape.key);
    options.push_back(shape.unique ? dice.one_of<std::string>(
                                         {"--tolerance=0.01", "--trim=note", "--allow=1%", "--only=changed"})
                                   : "--limit=9");
  }
  std::vector<Engine> engines;
  for (const char side : {'a', 'b'}) {
    const Engine engine = engines.emplace_back(dice.one_of<Engine>({kPostgresql, kMariadb}));
    const std::string table = fmt::format("{}{}", side, trial);
    std::string sql = table_sql(engine, table, shape, indexed, rows);
    for (std::size_t left = dice.below(4); left > 0; --left) {
      const std::size_t n = dice.below((rows / 2) + 1);
      const auto many = dice.one_of<std::string>(
          {"n % 97 = 0", "n % 3 = 0", fmt::format("n between {} and {}", n, n + (rows / 10))});
      sql += planted_change(dice, table, !indexed, few_differ ? fmt::format("n = {}", n) : many);
    }
    sql += engine == kPostgresql && dice.below(2) == 0 ? fmt::format("analyze {}", table) : "";
    servers.of(engine).execute(sql);
    options.push_back(
        fmt::format(fmt::runtime(as_queries ? "--query-{}=select * from {}" : "--table-{}={}"), side, table));
  }
  INFO(rows, " rows with the key ", shape.value, ", indexed: ", indexed);
  const Answer answer = compare_both_ways(servers.of(engines[0]), servers.of(engines[1]), options);
  if (few_differ && rows > 5) {
    CHECK_MESSAGE(answer.by_checksums(), answer.outcome.err);
    CHECK(std::max(answer.count("fetched_a"), answer.count("fetched_b")) < 2000);
  }
}

}  // namespace

TEST_CASE("every pair of number types") { compare_all_pairs(numbers()); }
TEST_CASE("every pair of time types") { compare_all_pairs(times()); }
TEST_CASE("every pair of text types") { compare_all_pairs(texts()); }
TEST_CASE("every pair of uuid and binary types") { compare_all_pairs(bytes()); }

TEST_CASE("random tables with planted differences") {
  const Servers servers;
  Dice dice;
  const std::vector<KeyShape> shapes = key_shapes();
  for (const std::size_t trial : Share().between(0, 3 * shapes.size())) {
    compare_random_tables(servers, dice, shapes[trial / 3], trial);
  }
}

}  // namespace rowdiff::test
