#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "base/file.h"
#include "merge/difference.h"
#include "report/columns.h"
#include "rowdiff/summary.h"

namespace rowdiff {

struct RepairPlan;

// What one thread has made of consecutive differences of a slice, for one output. It is filled on a merge
// thread and delivered in key order, one draft at a time; then it is filled again with later differences.
class Draft {
 public:
  virtual ~Draft() = default;

  // Both return the bytes now held. `pass` takes a difference that is known to lie beyond `--limit`.
  virtual std::size_t add(const Difference& difference) = 0;
  virtual std::size_t pass(const Difference& /*difference*/) { return 0; }

  // Writes the first `count` of the differences added, and forgets all. `slice_start` counts the rows of
  // both sides in earlier slices.
  virtual void deliver(std::size_t count, std::uint64_t slice_start) = 0;
};

// Drafts go round, so in time each would keep the memory of a huge row.
constexpr std::size_t kMostBytesKept = std::size_t{16} << 20;

// One format, written to one output.
class Writer {
 public:
  virtual ~Writer() = default;

  // Safe from several threads.
  virtual std::unique_ptr<Draft> draft() = 0;
  // Writes the rest, once every draft has been delivered. `rows` counts both sides.
  virtual void finish(const Summary& /*summary*/, std::uint64_t /*rows*/) {}
};

// What a writer is made from. The columns and the sink outlive it.
struct WriterSetup {
  const Columns& columns;
  ByteSink& sink;
  std::string temp_dir;
  bool verbatim = false;
  bool colour = false;
  bool at_once = false;  // somebody reads the sink as it is written
  const RepairPlan* repair = nullptr;
  std::size_t line_width = 120;  // that text should fit
};

std::unique_ptr<Writer> csv_writer(const WriterSetup& setup);
std::unique_ptr<Writer> cells_writer(const WriterSetup& setup);
std::unique_ptr<Writer> jsonl_writer(const WriterSetup& setup);
std::unique_ptr<Writer> key_writer(const WriterSetup& setup);  // for the history of a job
std::unique_ptr<Writer> text_writer(const WriterSetup& setup);
std::unique_ptr<Writer> html_writer(const WriterSetup& setup);
std::unique_ptr<Writer> sql_writer(const WriterSetup& setup);

}  // namespace rowdiff
