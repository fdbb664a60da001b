// Dumps. Every input is a file that `rowdiff cat` can be tried on.
#include "compare/cat.h"
#include "fuzz/harness.h"
#include "fuzz/records.h"
#include "pipeline/helpers.h"
#include "rowdiff/compare.h"
#include "shard/shards.h"
#include "sort/dump_source.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

struct TextSink final : ByteSink {
  void write(std::string_view bytes) override { text += bytes; }

  std::string text;
};

// Nothing where it is refused.
std::optional<Summary> compared(const std::string& a, const std::string& b, const char* format) {
  const Options options{
      .a = {.source = a}, .b = {.source = b}, .output = {.format = format}, .resources = kFewResources};
  Observer observer;
  std::optional<Summary> summary;
  failure_of([&] { summary = compare(options, observer); });
  return summary;
}

// Only shards read a dump's index.
void run_last_shard(const std::string& dump) {
  static const ScratchFolder folder;
  Observer observer;
  const Options options{.a = {.source = dump},
                        .b = {.source = dump},
                        .resources = kFewResources,
                        .shard = {.shards = 2, .operands = {folder.path("plan.json"), "1"}}};
  failure_of([&] {
    shard::make_plan(options, folder.path("plan.json"), observer, {});
    shard::run_shard(options, folder.path("1.rpart"), observer, {});
  });
}

void check_dump(std::string_view bytes) {
  const MemoryFile dump(bytes);
  TextSink csv;
  const std::string failure = failure_of([&] {
    DumpSource source(std::make_unique<Input>(dump.path()), {});
    write_as_csv(source, {.threads = 1, .batch_bytes = 1 << 16}, csv);
  });
  if (!bytes.starts_with(kDump.magic)) {
    require(!failure.empty(), "a file without the magic is read as a dump");
    return;
  }
  const std::optional<Summary> with_itself = compared(dump.path(), dump.path(), "");
  require(failure.empty() || !with_itself, "a damaged dump is compared");
  require(!with_itself || !with_itself->different(), "a dump differs from itself");
  if (with_itself) {
    // Cells need not suit their column's kind, and here they meet the rules and the writers.
    compared(dump.path(), MemoryFile(csv.text).path(), format_for(bytes));
    run_last_shard(dump.path());
  }
}

}  // namespace
}  // namespace rowdiff::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowdiff::test::check_dump({reinterpret_cast<const char*>(data), size});
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  char* const bytes = reinterpret_cast<char*>(data);
  rowdiff::test::Dice dice(seed);
  return rowdiff::test::with_records_mutated({bytes, size}, room, dice).copy(bytes, room);
}
