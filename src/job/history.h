#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <vector>

#include "rowdiff/options.h"

// What a folder of reports remembers between runs. docs/history-format.md defines it, and every later
// release has to read it.
namespace rowdiff {

struct CheckRecord {
  std::string name;
  std::string check;
  std::string stem;
  std::int64_t time = 0;
  std::string result;
  bool passed = false;
  std::vector<std::string> unpaired;  // the table or the columns that one side lacked
  // These two are of the last run that compared rows.
  std::vector<std::string> key;
  std::uint64_t differences = 0;  // lines in its file of keys, which exists only if there are any
};

struct History {
  std::vector<CheckRecord> checks;
  bool mail_owed = false;  // a mail was due and did not go out
};

constexpr const char* kHistoryFile = "history.toml";

// Empty if the folder has none. Throws Error if it is damaged, or from a later release.
History read_history(const std::string& folder);
std::string history_text(const History& history);

// The differences of two runs, matched by their keys.
struct Trend {
  std::uint64_t fresh = 0;
  std::uint64_t persisting = 0;
  std::uint64_t resolved = 0;

  bool any() const { return fresh + persisting + resolved > 0; }
};

// From two files of keys, which are themselves compared as tables.
Trend trend_between(const std::string& earlier, const std::string& current, const ResourceOptions& resources,
                    const std::stop_token& stop);

}  // namespace rowdiff
