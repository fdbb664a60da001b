// Writes one side of a pair of benchmark tables, or the truth about the pair, in fixed memory.

#include <array>
#include <cstdio>
#include <map>
#include <span>

#include "base/file.h"
#include "random.h"
#include "rowdiff/error.h"
#include "shapes.h"

namespace rowdiff::generate {
namespace {

constexpr std::string_view kUsage = R"(usage: generate a|b|truth [NAME=VALUE...]

Writes side A or side B as CSV, or their columns and true counts as JSON.

  rows=1000000      keys, over both sides
  seed=1
  shape=orders      or uuid, prefix, skewed, wide, narrow, text
  order=shuffled    or sorted, by row number; each side has its own shuffle
  only_a=0.000333   the share of keys of this kind; likewise only_b and changed
  dialect=comma     or semicolon, with CRLF line ends
  columns=declared  or reversed
)";

enum class Fate : std::uint8_t { only_a, only_b, changed, equal };

struct Recipe {
  std::uint64_t rows;
  std::uint64_t seed;
  std::vector<Column> columns;
  double only_a;
  double only_b;
  double changed;
  bool sorted;
  bool semicolon;
  bool reversed;

  std::uint64_t random_for(std::uint64_t id) const { return scramble(scramble(seed) + id); }

  Fate fate(std::uint64_t id) const {
    const double share = static_cast<double>(random_for(id) >> 11) * 0x1p-53;
    if (share < only_a + only_b) {
      return share < only_a ? Fate::only_a : Fate::only_b;
    }
    return share < only_a + only_b + changed ? Fate::changed : Fate::equal;
  }
};

Recipe parse_recipe(std::span<char*> arguments) {
  std::map<std::string, std::string> given{
      {"rows", "1000000"},     {"seed", "1"},          {"shape", "orders"},
      {"order", "shuffled"},   {"only_a", "0.000333"}, {"only_b", "0.000333"},
      {"changed", "0.000333"}, {"dialect", "comma"},   {"columns", "declared"}};
  for (const std::string argument : arguments) {
    const std::size_t sign = argument.find('=');
    const auto setting = given.find(argument.substr(0, sign));
    if (sign == std::string::npos || setting == given.end()) {
      throw Error("there is no setting " + argument);
    }
    setting->second = argument.substr(sign + 1);
  }
  const auto chooses = [&](const std::string& name, std::string_view yes, std::string_view no) {
    if (given[name] != yes && given[name] != no) {
      throw Error(fmt::format("{} is either {} or {}", name, yes, no));
    }
    return given[name] == yes;
  };
  return {.rows = std::stoull(given["rows"]),
          .seed = std::stoull(given["seed"]),
          .columns = shape_named(given["shape"]),
          .only_a = std::stod(given["only_a"]),
          .only_b = std::stod(given["only_b"]),
          .changed = std::stod(given["changed"]),
          .sorted = chooses("order", "sorted", "shuffled"),
          .semicolon = chooses("dialect", "semicolon", "comma"),
          .reversed = chooses("columns", "reversed", "declared")};
}

void write_side(const Recipe& recipe, bool side_b) {
  constexpr std::size_t kFlushBytes = 1 << 20;
  File file = File::standard_output();
  fmt::memory_buffer out;
  const auto write_line = [&](const auto& write_field) {
    const std::size_t width = recipe.columns.size();
    for (std::size_t field = 0; field < width; ++field) {
      if (field > 0) {
        out.push_back(recipe.semicolon ? ';' : ',');
      }
      write_field(recipe.reversed ? width - 1 - field : field);
    }
    out.append(std::string_view(recipe.semicolon ? "\r\n" : "\n"));
  };

  write_line([&](std::size_t column) { out.append(recipe.columns[column].name); });
  const Permutation shuffle(recipe.rows, 2 * recipe.seed + (side_b ? 1 : 0));
  for (std::uint64_t position = 0; position < recipe.rows; ++position) {
    const std::uint64_t id = 1 + (recipe.sorted ? position : shuffle.at(position));
    const Fate fate = recipe.fate(id);
    if (fate == (side_b ? Fate::only_a : Fate::only_b)) {
      continue;
    }
    const std::uint64_t random = recipe.random_for(id);
    write_line([&](std::size_t column) {
      recipe.columns[column].write(out, {id, scramble(random + column), side_b && fate == Fate::changed});
    });
    if (out.size() >= kFlushBytes) {
      file.write({out.data(), out.size()});
      out.clear();
    }
  }
  file.write({out.data(), out.size()});
}

void write_truth(const Recipe& recipe) {
  std::array<std::uint64_t, 4> counts{};
  for (std::uint64_t id = 1; id <= recipe.rows; ++id) {
    ++counts[static_cast<std::size_t>(recipe.fate(id))];
  }
  std::vector<std::string> types;
  std::vector<std::string> key;
  for (const Column& column : recipe.columns) {
    types.push_back(fmt::format(R"("{}":"{}")", column.name, column.sql_type));
    if (column.key) {
      key.push_back(fmt::format(R"("{}")", column.name));
    }
  }
  File::standard_output().write(
      fmt::format(R"({{"only_a":{},"only_b":{},"changed":{},"equal":{},"key":[{}],"columns":{{{}}}}})"
                  "\n",
                  counts[0], counts[1], counts[2], counts[3], fmt::join(key, ","), fmt::join(types, ",")));
}

void run(std::span<char*> arguments) {
  const std::string_view wanted = arguments.empty() ? "" : arguments[0];
  if (wanted == "truth") {
    write_truth(parse_recipe(arguments.subspan(1)));
  } else if (wanted == "a" || wanted == "b") {
    write_side(parse_recipe(arguments.subspan(1)), wanted == "b");
  } else {
    throw Error(std::string(kUsage));
  }
}

}  // namespace
}  // namespace rowdiff::generate

int main(int argc, char** argv) {
  try {
    rowdiff::generate::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
  }
}
