#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff {

struct SideSummary {
  std::string source;  // what was read, without secrets
  std::uint64_t rows = 0;
  std::uint64_t fetched = 0;
  std::uint64_t unpaired = 0;  // `only_a` or `only_b`
  std::uint64_t duplicate_keys = 0;
  std::vector<std::string> unpaired_columns;
  std::vector<std::string> ignored_columns;
};

// One compared column outside the key.
struct ColumnSummary {
  std::string name;
  std::uint64_t changed = 0;
  std::uint64_t forgiven = 0;
  std::uint64_t examined = 0;                   // changed cells searched for a cause; a sample if fewer
  std::map<std::string, std::uint64_t> causes;  // among the examined cells
  std::string largest_gap;                      // "0.02" or "3 h"; empty unless numbers or times differ
  std::string explanation;                      // "all 48,210 differ by exactly 3 h"; may be empty
  std::string remedy;                           // the option that would forgive it, as typed; may be empty
};

// Why few keys paired up.
struct KeyMismatch {
  std::string key_a;
  std::string key_b;
  std::string explanation;  // may be empty
  std::string remedy;       // may be empty
};

// Only the keys of an earlier result were compared.
struct ListedKeys {
  std::string file;
  std::uint64_t keys = 0;
  std::uint64_t absent = 0;  // on neither side
};

// The keys that differed were read again.
struct Recheck {
  std::string wait;  // as typed
  std::uint64_t keys = 0;
  std::uint64_t settled = 0;  // that no longer differed
};

// One level of a drill-down that was reached.
struct LevelSummary {
  std::vector<std::string> key;
  std::uint64_t fetched_a = 0;
  std::uint64_t fetched_b = 0;
  std::uint64_t differing = 0;
};

struct Summary {
  SideSummary a;
  SideSummary b;
  std::vector<std::string> key;
  bool whole_row_key = false;
  std::uint64_t equal = 0;
  std::uint64_t changed = 0;
  std::vector<ColumnSummary> columns;
  std::optional<KeyMismatch> key_mismatch;
  std::vector<std::string> rules;  // the options in force that forgive differences, as typed
  std::uint64_t written = 0;       // differences in each output, after `--only` and `--limit`
  bool cut_by_limit = false;
  bool passed = false;
  std::string method = "merge";
  std::uint64_t ruled_out = 0;      // of the equal rows, those that checksums spared the reading of
  bool waited_for_network = false;  // most of the time, and checksums could have helped
  std::uint64_t spilled_bytes = 0;
  double seconds = 0;
  std::optional<ListedKeys> listed;
  std::optional<Recheck> recheck;
  std::vector<LevelSummary> levels;
  bool trail_ended = false;      // the last of `levels` found nothing, although the one above it differs
  bool aggregates_only = false;  // no rows were compared; the counts are of aggregates

  bool different() const {
    return changed + a.unpaired + b.unpaired > 0 || !a.unpaired_columns.empty() ||
           !b.unpaired_columns.empty() || trail_ended;
  }
  // As in the JSON summary.
  std::string_view result() const {
    if (different()) {
      return "different";
    }
    return aggregates_only ? "aggregates_equal" : "equal";
  }
};

}  // namespace rowdiff
