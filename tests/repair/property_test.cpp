// Random tables, loaded by SQL that owes nothing to the literals under test, are repaired to equality.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <random>

#include "cli/rowdiff_run.h"
#include "support/scratch_database.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

using namespace std::string_view_literals;

enum class Type : std::uint8_t { integer, decimal, real, text, binary, day, timestamp };
constexpr std::size_t kTypes = 7;

using Value = std::optional<std::string>;  // as a file would spell it, but bytes as they are
using Row = std::vector<Value>;

enum class Keying : std::uint8_t { primary, repeated, none };

struct Tables {
  std::vector<Type> types;  // the first is the key's
  Keying keying = Keying::primary;
  std::vector<Row> a;
  std::vector<Row> b;
};

class Generator {
 public:
  explicit Generator(std::size_t seed) : random_(seed) {}

  Tables tables(Keying keying) {
    Tables made{.types = {below(2) == 0 ? Type::integer : Type::text}, .keying = keying};
    for (std::size_t type = 0; type < kTypes; ++type) {
      made.types.push_back(static_cast<Type>(type));
    }
    std::shuffle(made.types.begin() + 1, made.types.end(), random_);
    for (int number = 0; number < 150; ++number) {
      Row row{key(made, number)};
      for (std::size_t column = 1; column < made.types.size(); ++column) {
        row.push_back(value(made.types[column]));
      }
      Row changed = row;
      for (std::uint64_t changes = below(3); changes > 0; --changes) {
        const std::size_t column = 1 + below(kTypes);
        changed[column] = value(made.types[column]);
      }
      made.a.insert(made.a.end(), copies(keying), row);
      made.b.insert(made.b.end(), copies(keying), changed);
    }
    return made;
  }

 private:
  std::uint64_t below(std::uint64_t end) { return random_() % end; }
  std::size_t copies(Keying keying) { return keying == Keying::primary ? std::min(below(6), 1UL) : below(4); }

  // Repeated keys are often the same to a collation.
  Value key(const Tables& tables, int number) {
    constexpr std::array kWords{"ant", "Ant", "ant ", "ánt", "", " "};
    const bool text = tables.types[0] == Type::text;
    if (tables.keying == Keying::primary) {
      return std::to_string(number - 20) + (text ? kWords.at(below(kWords.size())) + std::string("_") : "");
    }
    if (below(8) == 0) {
      return std::nullopt;
    }
    return text ? kWords.at(below(kWords.size())) : std::to_string(below(20));
  }

  Value value(Type type) {
    if (below(7) == 0) {
      return std::nullopt;
    }
    switch (type) {
      case Type::integer: return std::to_string(static_cast<std::int64_t>(random_()) >> below(64));
      case Type::decimal:
        return fmt::format("{}{}.{:03}", below(2) == 0 ? "-" : "", 1 + below(99'999), below(1000));
      case Type::real: return fmt::format("{}", real());
      case Type::text: return text();
      case Type::binary: {
        std::string bytes(below(6), '\0');
        std::ranges::generate(bytes, [&] { return static_cast<char>(below(256)); });
        return bytes;
      }
      case Type::day: return day();
      case Type::timestamp: break;
    }
    return fmt::format("{} {:02}:{:02}:{:02}.{:06}", day(), below(24), below(60), below(60),
                       below(1'000'000));
  }

  double real() {
    const auto any = std::bit_cast<double>(random_());
    return std::isfinite(any) && below(2) == 0
               ? any
               : static_cast<double>(below(100'000'000)) / std::pow(10, below(12));
  }

  std::string day() {
    return fmt::format("{:04}-{:02}-{:02}", 1 + below(9999), 1 + below(12), 1 + below(28));
  }

  std::string text() {
    constexpr std::array kPieces{"'"sv, R"(")"sv, R"(\)"sv, "\r"sv, "\n"sv,   "\t"sv, " "sv,  "a"sv,
                                 "A"sv, "é"sv,    "😀"sv,   "%"sv,  ";"sv,    "--"sv, "/*"sv, "\x1a"sv,
                                 "r"sv, "$$"sv,   ":v"sv,   "`"sv,  "NULL"sv, "."sv};
    std::string made;
    for (std::uint64_t pieces = below(7); pieces > 0; --pieces) {
      made += kPieces.at(below(kPieces.size()));
    }
    return made;
  }

  std::mt19937_64 random_;
};

std::string hex(std::string_view bytes) {
  std::string digits;
  for (const unsigned char byte : bytes) {
    digits += fmt::format("{:02x}", byte);
  }
  return digits;
}

std::string declaration(Type type, Engine engine) {
  const bool postgresql = engine == Engine::postgresql;
  switch (type) {
    case Type::integer: return "bigint";
    case Type::decimal: return "decimal(9,3)";
    case Type::real: return "double precision";
    case Type::text: return engine == Engine::sqlite ? "text collate nocase" : "varchar(40)";
    case Type::binary: return postgresql ? "bytea" : "blob";
    case Type::day: return "date";
    case Type::timestamp: break;
  }
  return postgresql ? "timestamp" : "datetime(6)";
}

std::string expression(const Value& value, Type type, Engine engine) {
  if (!value) {
    return "null";
  }
  if (type != Type::text && type != Type::binary) {
    return "'" + *value + "'";
  }
  if (engine == Engine::postgresql) {
    const std::string bytes = fmt::format("decode('{}', 'hex')", hex(*value));
    return type == Type::binary ? bytes : fmt::format("convert_from({}, 'UTF8')", bytes);
  }
  const std::string bytes = fmt::format("x'{}'", hex(*value));
  return type == Type::text && engine == Engine::sqlite ? fmt::format("cast({} as text)", bytes) : bytes;
}

void load(const ScratchDatabase& database, const Tables& tables, const std::vector<Row>& rows) {
  const Engine engine = database.engine();
  std::vector<std::string> columns;
  columns.reserve(tables.types.size());
  for (const Type type : tables.types) {
    columns.push_back(fmt::format("c{} {}", columns.size(), declaration(type, engine)));
  }
  std::vector<std::string> tuples;
  for (const Row& row : rows) {
    std::vector<std::string> values;
    for (const Value& value : row) {
      values.push_back(expression(value, tables.types[values.size()], engine));
    }
    tuples.push_back(fmt::format("({})", fmt::join(values, ",")));
  }
  database.execute(
      fmt::format("drop table if exists t; create table t ({}{}); create index i on t (c0); "
                  "insert into t values {};",
                  fmt::join(columns, ","), tables.keying == Keying::primary ? ", primary key (c0)" : "",
                  fmt::join(tuples, ",")));
}

std::string as_csv(const Tables& tables) {
  std::string csv = "c0,c1,c2,c3,c4,c5,c6,c7\n";
  for (const Row& row : tables.a) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (const Value& value = row[column]; value && tables.types[column] == Type::binary) {
        csv += "\\x" + hex(*value);
      } else if (value) {
        csv += '"';
        for (const char c : *value) {
          csv.append(c == '"' ? 2 : 1, c);
        }
        csv += '"';
      }
      csv += column + 1 < row.size() ? ',' : '\n';
    }
  }
  return csv;
}

void repair(const Workshop& workshop, const std::string& a, const ScratchDatabase& b, const Tables& tables) {
  INFO(a, " to ", b.source());
  load(b, tables, tables.b);
  std::vector<std::string> arguments{a, b.source(), "--table=t", "--format=jsonl"};
  if (tables.keying == Keying::repeated) {
    arguments.emplace_back("--key=c0");
  }
  std::vector<std::string> writing = arguments;
  writing.emplace_back("--output=fix.sql");
  workshop.expect(1, writing);
  CHECK_NOTHROW(b.execute(workshop.read("fix.sql")));
  CHECK(workshop.expect(0, arguments).out == "");
  CHECK(b.execute("select count(*) from t") == fmt::format("{}\n", tables.a.size()));
}

}  // namespace

TEST_CASE("random tables are repaired to equality") {
  const Workshop workshop;
  const std::array a{ScratchDatabase(Engine::sqlite), ScratchDatabase(Engine::postgresql),
                     ScratchDatabase(Engine::mariadb)};
  const std::array b{ScratchDatabase(Engine::sqlite), ScratchDatabase(Engine::postgresql),
                     ScratchDatabase(Engine::mariadb)};
  for (const std::size_t seed : Share().between(0, 9)) {
    CAPTURE(seed);
    const Tables tables = Generator(seed).tables(static_cast<Keying>(seed % 3));
    const ScratchDatabase& source = a.at(seed / 3);
    load(source, tables, tables.a);
    const std::string file = workshop.write("a.csv", as_csv(tables));
    for (const ScratchDatabase& target : b) {
      repair(workshop, source.source(), target, tables);
      repair(workshop, file, target, tables);
    }
  }
}

}  // namespace rowdiff::test
