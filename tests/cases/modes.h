#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cases/case_files.h"
#include "support/process.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {

// One form of a side, ready to be read.
struct Side {
  std::string source;
  Words options;
  const ScratchDatabase* database = nullptr;  // none for a file
};

// What a trial compares, and so how much of the answer it has to give.
enum class Extent : std::uint8_t { all_rows, differing_keys, aggregates };

// One comparison, as a mode shapes it.
struct Trial {
  const ScratchFolder* folder;  // where the program runs
  Side a;
  Side b;
  Words options;
  std::string input;
  Extent extent = Extent::all_rows;
  std::size_t shards = 0;  // none for one run
  bool swapped = false;
  bool renamed = false;  // messages no longer name the case's own sources

  // Runs rowdiff in `folder`, with a time zone and locale that must not matter.
  Outcome call(const Words& arguments) const;
  // Runs the comparison.
  Outcome compare(const Words& more_options) const;
};

// Another way to the same answer.
struct Mode {
  std::string_view name;
  bool (*applies)(const Trial& trial, const ComparisonCase& expected);
  void (*arrange)(Trial& trial);
};

// The first changes nothing.
std::span<const Mode> modes();

}  // namespace rowdiff::test
