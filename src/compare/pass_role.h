#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "merge/listener.h"
#include "row/source.h"
#include "rowdiff/summary.h"

namespace rowdiff {

struct MergeCounts;

// Leaves out some of a side's rows, which have their keys. It is called for each pass over the side.
using RowSelection = std::function<std::unique_ptr<RowStream>(Side, std::unique_ptr<RowStream>)>;

// The part that a pass plays in something larger.
struct PassRole {
  bool writes = true;  // the outputs
  std::vector<DifferenceListener*> listeners;
  // Where set, these are read in place of the sides. Each has its side's schema, and is in key order.
  std::array<Source*, 2> chosen_rows{};
  RowSelection select;
  // Completes the summary before it is judged and written. If it throws, no output appears.
  std::function<void(Summary&, const MergeCounts&)> amend;
};

}  // namespace rowdiff
