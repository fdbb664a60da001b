// The whole pipeline against the simplest comparator that follows the rules.

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/words.h"
#include "compare/comparison.h"
#include "compare/dump.h"
#include "pipeline/helpers.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

// NULL, then plain integers by value, then other text by its bytes.
using Rank = std::vector<std::tuple<int, long long, std::string>>;

Rank rank_of(std::span<const Value> values) {
  Rank rank;
  for (const Value& value : values) {
    if (long long number = 0; value && parse_whole(*value, number) && std::to_string(number) == *value) {
      rank.emplace_back(1, number, "");
    } else {
      rank.emplace_back(value ? 2 : 0, 0, value.value_or(""));
    }
  }
  return rank;
}

std::string name_of_column(std::size_t column) { return fmt::format("c{}", column); }

struct Answer {
  std::string csv;
  std::array<std::uint64_t, 6> counts{};  // equal, changed, only in A and B, repeated keys in A and B
};

class NaiveComparator {
 public:
  NaiveComparator(std::size_t columns, std::size_t key_size) : columns_(columns), key_size_(key_size) {}

  Answer compare(const Table& a, const Table& b) {
    answer_.csv = "diff,diff_columns";
    for (std::size_t i = 0; i < columns_; ++i) {
      answer_.csv += i < key_size_ ? fmt::format(",c{}", i) : fmt::format(",c{0}_a,c{0}_b", i);
    }
    answer_.csv += '\n';
    std::map<Rank, std::array<Table, 2>> groups;
    for (std::size_t side = 0; side < 2; ++side) {
      for (const Values& row : side == 0 ? a : b) {
        groups[rank_of(std::span(row).first(key_size_))][side].push_back(row);
      }
    }
    for (auto& [key, rows] : groups) {
      compare_group(rows[0], rows[1]);
    }
    return answer_;
  }

 private:
  void compare_group(Table& a, Table& b) {
    answer_.counts[4] += a.size() > 1 ? 1 : 0;
    answer_.counts[5] += b.size() > 1 ? 1 : 0;
    const auto by_values = [](const Values& one, const Values& other) {
      return rank_of(one) < rank_of(other);
    };
    std::ranges::sort(a, by_values);
    std::ranges::sort(b, by_values);
    Table left_a;
    Table left_b;
    std::ranges::set_difference(a, b, std::back_inserter(left_a), by_values);
    std::ranges::set_difference(b, a, std::back_inserter(left_b), by_values);
    answer_.counts[0] += a.size() - left_a.size();
    for (std::size_t i = 0; i < std::max(left_a.size(), left_b.size()); ++i) {
      write(i < left_a.size() ? &left_a[i] : nullptr, i < left_b.size() ? &left_b[i] : nullptr);
    }
  }

  void write(const Values* a, const Values* b) {
    const std::size_t kind = a == nullptr ? 3 : 1 + static_cast<std::size_t>(b == nullptr);
    ++answer_.counts.at(kind);
    const auto field = [](const Values* row, std::size_t i) {
      return ',' + (row == nullptr ? "" : csv_field((*row)[i]));
    };
    std::string changed;
    std::string cells;
    for (std::size_t i = 0; i < columns_; ++i) {
      cells += i < key_size_ ? field(a == nullptr ? b : a, i) : field(a, i) + field(b, i);
      if (kind == 1 && (*a)[i] != (*b)[i]) {
        changed += (changed.empty() ? "" : "|") + name_of_column(i);
      }
    }
    answer_.csv +=
        fmt::format("{},{}{}\n", std::array{"", "changed", "only_a", "only_b"}.at(kind), changed, cells);
  }

  std::size_t columns_;
  std::size_t key_size_;
  Answer answer_;
};

class Trial {
 public:
  explicit Trial(std::uint64_t seed)
      : dice_(seed),
        columns_(2 + dice_.below(3)),
        keyed_(!dice_.one_in(5)),
        key_size_(keyed_ ? 1 + dice_.below(2) : columns_),
        distinct_keys_(dice_.pick<std::size_t>({2, 50, 1'000'000})) {}

  void run(Notices& notices) {
    std::array<Table, 2> tables = make_tables();
    const Answer expected = NaiveComparator(columns_, key_size_).compare(tables[0], tables[1]);

    Options options{.output = {.files = {folder_.path("out.csv")}, .verbatim = true}};
    for (std::size_t i = 0; keyed_ && i < key_size_; ++i) {
      options.columns.key.push_back(name_of_column(i));
    }
    options.a.source = save(tables[0], "a", options, notices);
    options.b.source = save(tables[1], "b", options, notices);
    options.resources.sort = dice_.one_in(5) ? SortMode::local : SortMode::automatic;
    const Summary summary =
        Comparison(options, open_sides(options, notices), tiny_resources(), notices).run();

    REQUIRE(folder_.read("out.csv") == expected.csv);
    REQUIRE(std::array{summary.equal, summary.changed, summary.a.unpaired, summary.b.unpaired,
                       summary.a.duplicate_keys, summary.b.duplicate_keys} == expected.counts);
    REQUIRE(summary.a.rows == tables[0].size());
    REQUIRE(summary.b.rows == tables[1].size());
    notices.notice(summary.spilled_bytes > 0 ? "spilled" : "all in memory");
  }

 private:
  Value random_value(std::size_t distinct) {
    Dice own(dice_.below(distinct));
    switch (own.below(8)) {
      case 0: return own.one_in(4) ? Value() : own.text("0-1", 3);
      case 1: return "a beginning that many values share " + own.text("ab", 12);
      case 2: return own.text(std::string_view("a,;\"\n\r \0\xff", 9), 8);
      default: return std::to_string(static_cast<long long>(own.below(2'000'000)) - 1000);
    }
  }

  std::array<Table, 2> make_tables() {
    std::array<Table, 2> tables;
    const auto calm = dice_.pick<std::size_t>({3, 8, 200});
    for (std::size_t left = dice_.below(dice_.one_in(8) ? 4 : 900); left > 0; --left) {
      Values row;
      for (std::size_t i = 0; i < columns_; ++i) {
        row.push_back(random_value(i < key_size_ ? distinct_keys_ : 30));
      }
      const std::size_t fate = dice_.below(calm);
      // A row of NULLs alone is a row of bare separators.
      const auto add = [&](Table& table) {
        if (!keyed_ || std::ranges::any_of(row, &Value::has_value)) {
          table.push_back(row);
        }
      };
      if (fate != 0) {
        add(tables[0]);
      }
      if (fate == 2) {
        row.back() = random_value(30);
      }
      if (fate != 1) {
        add(tables[1]);
      }
    }
    return tables;
  }

  // In any order, dialect and form.
  std::string save(Table& table, const std::string& name, Options options, Notices& notices) {
    dice_.shuffle(table);
    if (!dice_.one_in(3)) {
      const std::size_t astray = dice_.one_in(3) && !table.empty() ? 1 : 0;
      std::ranges::stable_sort(std::span(table).first(table.size() - astray), {},
                               [&](const Values& row) { return rank_of(std::span(row).first(key_size_)); });
    }
    const char delimiter = dice_.one_in(3) ? ';' : ',';
    const std::string line_end = dice_.one_in(3) ? "\r\n" : "\n";
    const bool reversed = name == "b" && dice_.one_in(3);
    std::string text;
    const auto write = [&](Values row, bool quote) {
      if (reversed) {
        std::ranges::reverse(row);
      }
      for (const Value& value : row) {
        text += csv_field(value, delimiter, quote) +
                (&value == &row.back() ? line_end : std::string(1, delimiter));
      }
    };
    Values header;
    while (header.size() < columns_) {
      header.emplace_back(name_of_column(header.size()));
    }
    write(header, false);
    for (const Values& row : table) {
      write(row, dice_.one_in(10));
    }
    options.a.source =
        folder_.write(name, dice_.one_in(5) ? test::run({.arguments = {"gzip"}, .input = text}).out : text);
    if (!dice_.one_in(4)) {
      return options.a.source;
    }
    std::string path = folder_.path(name + ".rdump");
    dump_side(open_only_side(options, notices), options, path, tiny_resources(), notices);
    return path;
  }

  Resources tiny_resources() {
    const auto threads = dice_.pick<unsigned>({1, 2, 3, 7});
    const auto batch_bytes = dice_.pick<std::size_t>({40, 500, 5000});
    const SortLimits limits{.run_bytes = dice_.pick<std::size_t>({3000, 30'000}),
                            .block_bytes = dice_.pick<std::size_t>({100, 1000}),
                            .merge_bytes = dice_.pick<std::size_t>({1000, 1 << 20}),
                            .batch_bytes = batch_bytes};
    Resources resources{.threads = threads,
                        .batch_bytes = batch_bytes,
                        .kept_bytes = dice_.pick<std::size_t>({0, 10'000, 1 << 30}),
                        .side_sort = limits,
                        .repeated_key_sort = limits,
                        .temp_dir = folder_.path()};
    resources.side_sort.threads = threads;
    return resources;
  }

  Dice dice_;
  ScratchFolder folder_;
  std::size_t columns_;
  bool keyed_;
  std::size_t key_size_;
  std::size_t distinct_keys_;
};

TEST_CASE("the pipeline agrees with a naive comparator, whatever its buffers and threads") {
  Notices notices;
  for (const std::uint64_t seed : Share().between(0, 250)) {
    INFO("seed ", seed);
    Trial(seed).run(notices);
  }
  for (const char* path_taken :
       {"spilled", "all in memory", "not in key order", "taken as it comes", "2 early merges"}) {
    INFO(std::string(path_taken));
    CHECK(notices.mention(path_taken));
  }
}

}  // namespace
}  // namespace rowdiff::test
