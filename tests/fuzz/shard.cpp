// Plans and parts. An input that starts with a brace is a plan, and any other is shard 0's part of a sample
// plan. A part fits only a plan of this very release, so the true seeds are made here.
#include <filesystem>

#include "fuzz/harness.h"
#include "fuzz/records.h"
#include "pipeline/helpers.h"
#include "shard/plan_file.h"
#include "shard/shards.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

constexpr std::string_view kTableA =
    "id,name,price,seen\n1,anvil,2.50,2024-01-31\n2,rope,,2024-02-01 10:00\n3,Tin ,1,\n3,tin,2,\n4,a,1,\n"
    "5,b,1,\n6,c,0.1,\n7,d,1,\n8,e,1,\n9,\"\",1,\n";
constexpr std::string_view kTableB =
    "id,name,price,seen\n1,ANVIL,2.5,31.01.2024\n2,rope,0,2024-02-01 13:00\n3,tin,1,\n4,a,1,\n5,b,2,\n"
    "6,c,0.11,\n7,d,1,x\n9,,1,\n10,f,1,\n11,g,1,\n";

Options with_operands(std::vector<std::string> operands) {
  return {.resources = kFewResources, .shard = {.operands = std::move(operands)}};
}

// A plan of two shards, and its parts.
class Sample {
 public:
  explicit Sample(bool by_hash) {
    // The same plan in every run, so that a corpus keeps its worth.
    const std::filesystem::path home = std::filesystem::current_path();
    std::filesystem::current_path(folder_.path());
    folder_.write("a.csv", kTableA);
    folder_.write("b.csv", kTableB);
    const Options options{.a = {.source = "a.csv"},
                          .b = {.source = "b.csv"},
                          .columns = {.key = {"id"}},
                          .resources = kFewResources,
                          .shard = {.shards = 2, .by_hash = true},
                          .given = {{.name = "key", .value = "id"}}};
    shard::make_plan(options, "plan.json", observer_, {});
    plan_ = shard::read_plan("plan.json", {});
    plan_.id = "sample";
    plan_.sides[0].source = "a.csv";
    plan_.sides[1].source = "b.csv";
    if (!by_hash) {
      plan_.boundaries = {{.side = Side::a, .cells = {{.tag = Tag::plain, .text = "7"}}}};
    }
    folder_.write("plan.json", shard::plan_text(plan_));
    for (const std::string number : {"0", "1"}) {
      shard::run_shard(with_operands({"plan.json", number}), number, observer_, {});
    }
    std::filesystem::current_path(home);
    require(combined_with(folder_.read("0")).empty(), "the true parts do not combine");
  }

  std::string file(std::string_view name) const { return folder_.read(name); }

  // Returns the failure, if any.
  std::string combined_with(std::string_view bytes) {
    const MemoryFile part(bytes);
    Options options = with_operands({folder_.path("plan.json"), part.path(), folder_.path("1")});
    options.output.format = format_for(bytes);
    return failure_of([&] {
      require(shard::combine(options, observer_, {}).different(), "a part hides the other's differences");
    });
  }

  // With the sample's own sources and options, so that no input can name another file or a server.
  void run_first_shard(shard::Plan plan) {
    plan.options = plan_.options;
    plan.sides[0].source = folder_.path("a.csv");
    plan.sides[1].source = folder_.path("b.csv");
    const MemoryFile file(shard::plan_text(plan));
    shard::run_shard(with_operands({file.path(), "0"}), folder_.path("unused"), observer_, {});
  }

 private:
  ScratchFolder folder_;
  Observer observer_;
  shard::Plan plan_;
};

Sample& sample(bool by_hash) {
  static Sample hashed(true);
  static Sample ranged(false);
  return by_hash ? hashed : ranged;
}

void check_plan(std::string_view text) {
  Sample& sources = sample(false);
  failure_of([&] {
    const shard::Plan plan = shard::read_plan(MemoryFile(text).path(), {});
    std::string fingerprint;
    failure_of([&] {
      fingerprint = shard::fingerprint_of(shard::read_plan(MemoryFile(shard::plan_text(plan)).path(), {}));
    });
    require(fingerprint == shard::fingerprint_of(plan), "a plan does not read back as it was written");
    sources.run_first_shard(plan);
  });
}

void check_input(std::string_view bytes) {
  if (bytes.starts_with('{')) {
    check_plan(bytes);
  } else {
    sample(true).combined_with(bytes);
    sample(false).combined_with(bytes);
  }
}

std::string mutated(std::string input, std::size_t room, Dice dice) {
  if (input.size() < 100 || dice.one_in(100)) {
    return sample(dice.one_in(2)).file(dice.one_in(2) ? "plan.json" : "0");
  }
  if (input.starts_with('{')) {
    mutate(input, room);
    return input;
  }
  return with_records_mutated(std::move(input), room, dice);
}

}  // namespace
}  // namespace rowdiff::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowdiff::test::check_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  char* const bytes = reinterpret_cast<char*>(data);
  return rowdiff::test::mutated({bytes, size}, room, rowdiff::test::Dice(seed)).copy(bytes, room);
}
