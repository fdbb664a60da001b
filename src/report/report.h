#pragma once

#include <array>
#include <memory>
#include <stop_token>
#include <string>

#include "merge/difference.h"
#include "row/pairing.h"
#include "rowdiff/options.h"
#include "rowdiff/summary.h"

namespace rowdiff {

class Publication;
struct RepairPlan;

struct ReportSettings {
  OutputOptions output;
  std::array<bool, 3> kinds{true, true, true};  // by DiffKind, whether it is written
  bool at_once = false;                         // standard output need not wait for `finish`
  std::string temp_dir;
  unsigned threads = 1;
  std::size_t batch_bytes = std::size_t{1} << 18;  // formatted text held per thread and output, roughly
  std::shared_ptr<const RepairPlan> repair;        // for an output in SQL
};

// Throws Error for an unknown format or extension, or a file named twice. Opens nothing.
void check_outputs(const OutputOptions& options);

// Whether its extension is that of a format.
bool names_format(const std::string& path);

// Every output of one attempt at a comparison. Threads format their differences side by side, and the text
// is put in order. Nothing appears before `finish`, so destroying a report takes its differences back.
class Report {
 public:
  // Opens the outputs, so that a bad path or format fails before any row is read.
  Report(const Pairing& pairing, const ReportSettings& settings);
  ~Report();

  // One for each merge thread. Its waits end with Cancelled once `stop` is requested.
  std::unique_ptr<SliceWriter> slice_writer(std::stop_token stop);

  // Sets `written` and `cut_by_limit`, and completes every output. They appear at once, or else with `later`.
  void finish(Summary& summary, Publication* later = nullptr);

 private:
  class Outputs;
  class ThreadWriter;

  std::unique_ptr<Outputs> outputs_;
};

}  // namespace rowdiff
