#include <doctest/doctest.h>

#include "pipeline/helpers.h"
#include "sort/row_pile.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

// Keys that share long beginnings, repeat, and are never the start of another.
Pairs random_rows(Dice& dice, std::size_t count) {
  const std::vector<std::string> stems = {"", dice.text("p", 40), dice.text("pq", 20)};
  const auto letters = dice.pick<std::string>({"ab", "\x01\x7f\x80\xff", "0123456789"});
  const std::size_t longest = 1 + dice.below(24);
  Pairs rows;
  while (rows.size() < count) {
    rows.emplace_back(dice.pick(stems) + dice.text(letters, longest) + '\0',
                      dice.text("xyz", dice.one_in(300) ? 5000 : 30));
  }
  return rows;
}

void check_sorted(Pairs got, Pairs given) {
  REQUIRE(std::ranges::is_sorted(got, {}, &Pairs::value_type::first));
  std::ranges::sort(got);
  std::ranges::sort(given);
  REQUIRE(got == given);
}

class PairStream final : public RowStream {
 public:
  explicit PairStream(const Pairs& rows) : rest_(rows) {}

  bool read(Batch& batch, const std::stop_token& /*stop*/) override {
    const std::scoped_lock lock(mutex_);
    batch.clear();
    if (rest_.empty()) {
      return false;
    }
    const auto& [key, payload] = rest_.front();
    rest_ = rest_.subspan(1);
    batch.keys.append(key);
    batch.payloads.append(payload + ' ');
    batch.rows.push_back(Row::of(batch.payloads.view().substr(0, payload.size())));
    batch.rows.back().set_key(batch.keys.view());
    return true;
  }
  std::optional<double> fraction_read() const override { return std::nullopt; }

 private:
  std::mutex mutex_;
  std::span<const Pairs::value_type> rest_;
};

TEST_CASE("sorted rows come back whole and in order, from memory, from files and after several passes") {
  const ScratchFolder folder;
  std::size_t early_merges = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    INFO("seed ", seed);
    Dice dice(seed);
    const Pairs rows = random_rows(dice, dice.below(4000));
    const auto kept = dice.pick<std::size_t>({0, 20'000, 1 << 30});
    Workspace workspace{.memory = MemoryBudget(kept), .temp_dir = folder.path()};
    const SortLimits limits{.threads = static_cast<unsigned>(1 + dice.below(4)),
                            .run_bytes = dice.pick<std::size_t>({5000, 50'000, 1 << 20}),
                            .block_bytes = dice.pick<std::size_t>({1, 300, 4000}),
                            .merge_bytes = dice.pick<std::size_t>({1, 20'000, 1 << 30}),
                            .batch_bytes = dice.pick<std::size_t>({500, 100'000})};
    {
      PairStream stream(rows);
      const SortedRows sorted = SortedRows::sort(stream, {}, workspace, limits, {});
      for (const unsigned threads : {1U, 3U}) {
        check_sorted(drain(*sorted.read(), threads,
                           [](const Row& row) { return Pairs::value_type(row.key(), row.payload()); }),
                     rows);
      }
      CHECK((sorted.early_merges() > 0 || kept < (1 << 30) || workspace.spilled_bytes == 0));
      CHECK((kept > 0 || rows.empty() || workspace.spilled_bytes > 0));
      CHECK(folder.names().empty());
      early_merges += sorted.early_merges();
    }
    CHECK(workspace.memory.left() == kept);
  }
  CHECK(early_merges > 100);
}

TEST_CASE("a pile sorts few rows and many, and can be used again") {
  const ScratchFolder folder;
  Workspace workspace{.memory = MemoryBudget(0), .temp_dir = folder.path()};
  RowPile pile(workspace, {.run_bytes = 9000, .block_bytes = 500, .merge_bytes = 4000, .batch_bytes = 2000},
               {});
  Dice dice(1);
  for (const std::size_t count : {3, 0, 2000, 1, 50}) {
    const Pairs rows = random_rows(dice, count);
    for (const auto& [key, payload] : rows) {
      pile.add(key, payload);
    }
    Pairs got;
    while (const Row* row = pile.next()) {
      got.emplace_back(row->key(), row->payload());
    }
    check_sorted(got, rows);
  }
  CHECK(workspace.spilled_bytes > 0);
}

}  // namespace
}  // namespace rowdiff::test
