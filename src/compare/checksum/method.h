#pragma once

#include <array>
#include <optional>

#include "base/deadline.h"
#include "compare/checksum/drill_down.h"
#include "merge/row_judge.h"
#include "rowdiff/options.h"
#include "rowdiff/summary.h"

namespace rowdiff {

// What `--method` does before and after one merge.
class MethodSteps {
 public:
  // Narrows the sources to the rows that checksums do not rule out, if that is asked for. Where it cannot be
  // done, there is a notice and they stay whole.
  MethodSteps(Method method, const Pairing& pairing, const std::array<Source*, 2>& sources,
              Observer& observer, std::stop_token stop);

  // Adds the rows that were ruled out to a merge's counts. Throws Error if a merge that went to its end did
  // not get just the other rows.
  void complete(MergeCounts& counts, bool to_its_end) const;
  // Says what was fetched and by which method, in a summary that has its counts.
  void describe(Summary& summary) const;

 private:
  void rule_out();
  std::array<std::uint64_t, 2> bytes_read() const;
  bool checksums_would_help(const Summary& summary) const;

  Method method_;
  const Pairing& pairing_;
  std::array<SqlSource*, 2> sources_;  // null unless both can hash
  Observer& observer_;
  std::stop_token stop_;
  Stopwatch stopwatch_;
  std::array<std::uint64_t, 2> bytes_before_{};
  std::array<std::uint64_t, 2> checksum_rows_{};
  std::optional<Narrowing> narrowing_;
};

}  // namespace rowdiff
