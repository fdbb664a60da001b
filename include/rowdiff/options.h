#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// Each member is the command-line option of the same name, and text is spelled as it is there.
namespace rowdiff {

// How a delimited file is read.
struct TextOptions {
  std::optional<char> delimiter;
  std::optional<std::size_t> skip;
  bool no_header = false;
  bool escaped = false;
  std::optional<std::string> null;
  std::string encoding;
};

// How one side spells its values.
struct SpellingOptions {
  std::string date_format;
  bool decimal_comma = false;
  std::vector<std::string> time_zone;  // [COL=]ZONE
};

struct SideOptions {
  std::string source;
  std::optional<std::string> password;
  std::string table;
  std::string query;
  std::string where;
  std::string schema;
  TextOptions text;
  SpellingOptions spelling;
};

// What counts as equal.
struct RuleOptions {
  std::vector<std::string> tolerance;       // [COL=]N[%]
  std::vector<std::string> time_tolerance;  // [COL=]DURATION
  std::vector<std::string> trim;            // names, patterns or "all"
  std::vector<std::string> ignore_case;     // the same
  std::vector<std::string> type;            // COL=KIND
  bool empty_is_null = false;
  bool by_value = false;
};

struct ColumnOptions {
  std::vector<std::string> key;
  std::vector<std::string> columns;
  std::vector<std::string> ignore;
  std::vector<std::string> map;  // A=B
  bool by_position = false;
};

struct OutputOptions {
  std::string format;              // of standard output, which is not used if this is empty
  std::vector<std::string> files;  // --output
  std::string summary;
  std::string keys;  // a file for the key of every difference, whatever the limit; a job's history
  std::optional<std::uint64_t> limit;
  bool verbatim = false;
  bool colour = false;  // of text on standard output
};

enum class SortMode : std::uint8_t { automatic, database, local };

enum class Method : std::uint8_t { merge, checksum };

struct ResourceOptions {
  std::optional<std::uint64_t> memory;
  std::optional<unsigned> threads;
  std::string temp_dir;
  std::string timeout;
  SortMode sort = SortMode::automatic;
  bool sorted = false;
  Method method = Method::merge;
  bool odbc = false;
};

// For many comparisons at once: a job file, whole databases or folders.
struct JobOptions {
  std::string file;
  std::vector<std::string> selection;  // names and tags
  std::vector<std::string> set;        // NAME=VALUE
  unsigned jobs = 1;
  bool failed = false;
  bool dry_run = false;
  bool no_mail = false;
  bool one_snapshot = false;
  std::string write_job;
};

// For one comparison over many machines.
struct ShardOptions {
  std::size_t shards = 0;
  bool by_hash = false;
  std::vector<std::string> operands;  // the plan, then a shard's number or the parts
};

// One value of an option, as text.
struct GivenOption {
  std::string name;  // with its -a or -b
  std::string value;
};

struct Options {
  SideOptions both;  // two-sided options; `a` and `b` override them
  SideOptions a;
  SideOptions b;
  std::vector<std::string> tables;  // of whole databases
  std::vector<std::string> exclude_tables;
  std::string keys_from;
  std::string recheck;  // DURATION
  bool aggregates = false;
  ColumnOptions columns;
  RuleOptions rules;
  std::vector<std::string> only;
  std::string allow;  // N[%]
  OutputOptions output;
  bool quiet = false;
  bool verbose = false;
  ResourceOptions resources;
  JobOptions job;
  ShardOptions shard;
  std::vector<GivenOption> given;  // what was set through the table of options, to be written as a job
};

}  // namespace rowdiff
