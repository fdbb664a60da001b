#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "report/report.h"

// Stands in for the merge, so that outputs are tested with any cells and any slicing.
namespace rowdiff::test {

using Values = std::vector<std::optional<std::string>>;

// The rows of one key. A side without the row has no values.
struct RowPair {
  Values a;
  Values b;
};

struct Feed {
  std::vector<std::string> names;
  std::size_t key_size = 1;
  std::vector<std::size_t> binary;  // columns
  std::size_t keys = 0;
  std::function<RowPair(std::size_t)> pair_at;
  std::size_t keys_per_slice = 1000;
  ReportSettings settings{.temp_dir = "/tmp"};

  static Feed of(std::vector<std::string> names, std::vector<RowPair> pairs);

  Pairing pairing() const;
  // Sends every difference, and returns the counts.
  Summary send(Report& report) const;
  // Finishes a report with one file of this name, and returns what that holds.
  std::string output(const std::string& name, Summary* summary = nullptr) const;
};

}  // namespace rowdiff::test
