#include "compare/option_table.h"

#include <fmt/core.h>

#include <array>

#include "base/words.h"
#include "compare/option_values.h"
#include "row/number.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

using Text = const std::string&;

constexpr unsigned kForShardWork = kForShardRun | kForShardCombine;
constexpr unsigned kForResults = kForCompare | kForShardPlan | kForShardCombine;
constexpr unsigned kForSorting = kForCompare | kForShardPlan | kForDump;
constexpr unsigned kForReading = kForSorting | kForInspect;

constexpr auto kWhat = std::to_array<OptionSpec>({
    {.name = "table",
     .letter = 't',
     .value_name = "NAME",
     .commands = kForReading,
     .help = "The table or view, as name or schema.name.",
     .set_side = [](SideOptions& to, Text value) { to.table = value; }},
    {.name = "query",
     .value_name = "SQL",
     .commands = kForReading,
     .help = "Any query, in place of a table. @FILE reads it from a file.",
     .set_side = [](SideOptions& to, Text value) { to.query = value; }},
    {.name = "where",
     .value_name = "SQL",
     .commands = kForSorting,
     .help = "Only the rows of a database for which this holds. @FILE reads it from a file.",
     .set_side = [](SideOptions& to, Text value) { to.where = value; }},
    {.name = "schema",
     .value_name = "NAME",
     .commands = kForReading,
     .help = "The schema in which to look for tables.",
     .set_side = [](SideOptions& to, Text value) { to.schema = value; }},
    {.name = "key",
     .letter = 'k',
     .arity = Arity::list,
     .value_name = "COLS",
     .commands = kForSorting,
     .help = "The columns that identify a row. Default: the primary key, a unique NOT NULL index or a dump's "
             "key, of A or else of B; failing that, the whole row.",
     .set = [](Options& to, Text value) { to.columns.key.push_back(value); }},
    {.name = "columns",
     .arity = Arity::list,
     .value_name = "COLS",
     .commands = kForSorting,
     .help = "Only these columns, and the key.",
     .set = [](Options& to, Text value) { to.columns.columns.push_back(value); }},
    {.name = "ignore",
     .arity = Arity::list,
     .value_name = "COLS",
     .commands = kForSorting,
     .help = "Leave out these columns.",
     .set = [](Options& to, Text value) { to.columns.ignore.push_back(value); }},
    {.name = "map",
     .arity = Arity::list,
     .value_name = "A=B,...",
     .help = "Pair columns whose names differ. Others pair by name: exactly, then without regard to letter "
             "case, spaces and underscores.",
     .set = [](Options& to, Text value) { to.columns.map.push_back(value); }},
    {.name = "by-position",
     .arity = Arity::flag,
     .help = "Pair columns by their order.",
     .set = [](Options& to, Text) { to.columns.by_position = true; }},
    {.name = "tables",
     .arity = Arity::list,
     .value_name = "GLOB",
     .commands = kForDump | kForCompare,
     .help = "Of whole databases or folders, only these tables and views.",
     .set = [](Options& to, Text value) { to.tables.push_back(value); }},
    {.name = "exclude-tables",
     .arity = Arity::list,
     .value_name = "GLOB",
     .commands = kForDump | kForCompare,
     .help = "Of whole databases or folders, not these.",
     .set = [](Options& to, Text value) { to.exclude_tables.push_back(value); }},
    {.name = "keys-from",
     .value_name = "FILE",
     .commands = kForCompare,
     .help = "Only the keys of an earlier result, written as csv, cells or jsonl.",
     .set = [](Options& to, Text value) { to.keys_from = value; }},
    {.name = "recheck",
     .value_name = "DURATION",
     .help = "Wait so long, such as 30s, read the differing keys again, and report those that still differ.",
     .set = [](Options& to, Text value) { to.recheck = value; }},
    {.name = "aggregates",
     .arity = Arity::flag,
     .commands = kForCompare,
     .help = "Compare no rows, but each column's count, distinct count, sum or summed length, minimum and "
             "maximum. These can miss a change.",
     .set = [](Options& to, Text) { to.aggregates = true; }},
});

constexpr auto kEqual = std::to_array<OptionSpec>({
    {.name = "tolerance",
     .arity = Arity::list,
     .value_name = "[COL=]N[%]",
     .help = "Numbers at most this far apart; % is of the larger. Never for keys.",
     .set = [](Options& to, Text value) { to.rules.tolerance.push_back(value); }},
    {.name = "time-tolerance",
     .arity = Arity::list,
     .value_name = "[COL=]DURATION",
     .help = "Times at most this far apart, such as 500ms or 2s. Never for keys.",
     .set = [](Options& to, Text value) { to.rules.time_tolerance.push_back(value); }},
    {.name = "trim",
     .arity = Arity::list,
     .value_name = "COLS",
     .help = "Disregard white space around text; all for every text column.",
     .set = [](Options& to, Text value) { to.rules.trim.push_back(value); }},
    {.name = "ignore-case",
     .arity = Arity::list,
     .value_name = "COLS",
     .help = "Disregard letter case; all for every text column.",
     .set = [](Options& to, Text value) { to.rules.ignore_case.push_back(value); }},
    {.name = "empty-is-null",
     .arity = Arity::flag,
     .help = "The empty string equals NULL.",
     .set = [](Options& to, Text) { to.rules.empty_is_null = true; }},
    {.name = "type",
     .arity = Arity::list,
     .value_name = "COL=KIND",
     .help = "Read a column as text, number, boolean, timestamp, uuid or json.",
     .set = [](Options& to, Text value) { to.rules.type.push_back(value); }},
    {.name = "by-value",
     .arity = Arity::flag,
     .help = "Cells without a type are equal if both read as the same number, date, time or boolean.",
     .set = [](Options& to, Text) { to.rules.by_value = true; }},
    {.name = "only",
     .arity = Arity::list,
     .value_name = "KINDS",
     .choices = "only_a only_b changed",
     .commands = kForResults,
     .help = "Write, and count toward the exit status, only these of only_a, only_b and changed.",
     .set = [](Options& to, Text value) { to.only.push_back(value); }},
    {.name = "allow",
     .value_name = "N[%]",
     .commands = kForResults,
     .help = "Exit 0 with up to this many differing rows; % is of the larger side.",
     .set = [](Options& to, Text value) { to.allow = value; }},
});

constexpr auto kText = std::to_array<OptionSpec>({
    {.name = "delimiter",
     .value_name = "C",
     .commands = kForReading,
     .help = "The separator, or tab. Default: found from the first lines.",
     .set_side = [](SideOptions& to, Text value) { to.text.delimiter = parse_delimiter(value); }},
    {.name = "skip",
     .value_name = "N",
     .commands = kForReading,
     .help = "Pass over N lines before the header. Default: title lines are recognised.",
     .set_side = [](SideOptions& to, Text value) { to.text.skip = parse_count(value); }},
    {.name = "no-header",
     .arity = Arity::flag,
     .commands = kForReading,
     .help = "The first line is data, and the columns are 1, 2 and so on.",
     .set_side = [](SideOptions& to, Text) { to.text.no_header = true; }},
    {.name = "escaped",
     .arity = Arity::flag,
     .commands = kForReading,
     .help = "Tab-separated with backslash escapes and \\N, as COPY and INTO OUTFILE write.",
     .set_side = [](SideOptions& to, Text) { to.text.escaped = true; }},
    {.name = "null",
     .value_name = "TEXT",
     .commands = kForReading,
     .help = "The unquoted spelling of NULL. Default: an empty field.",
     .set_side = [](SideOptions& to, Text value) { to.text.null = value; }},
    {.name = "encoding",
     .value_name = "NAME",
     .commands = kForReading,
     .help = "The encoding, as iconv names it. Default: UTF-8.",
     .set_side = [](SideOptions& to, Text value) { to.text.encoding = value; }},
    {.name = "date-format",
     .value_name = "FORMAT",
     .help = "How dates are written, in the letters of strptime, such as %d/%m/%Y.",
     .set_side = [](SideOptions& to, Text value) { to.spelling.date_format = value; }},
    {.name = "decimal-comma",
     .arity = Arity::flag,
     .help = "Numbers are written like 1.234,50.",
     .set_side = [](SideOptions& to, Text) { to.spelling.decimal_comma = true; }},
    {.name = "time-zone",
     .arity = Arity::list,
     .value_name = "[COL=]ZONE",
     .help = "The zone of timestamps that carry none, in databases too. Default: UTC.",
     .set_side = [](SideOptions& to, Text value) { to.spelling.time_zone.push_back(value); }},
});

constexpr auto kOutput = std::to_array<OptionSpec>({
    {.name = "format",
     .letter = 'f',
     .value_name = "FORMAT",
     .choices = "text csv cells jsonl html sql",
     .commands = kForCompare | kForShardCombine,
     .help = "Of standard output: text (the default on a terminal), csv (the default elsewhere), cells, "
             "jsonl, html, or sql for a script that makes B's rows equal to A's.",
     .set = [](Options& to, Text value) { to.output.format = value; }},
    {.name = "output",
     .letter = 'o',
     .arity = Arity::repeated,
     .value_name = "FILE",
     .commands = kForCompare | kForShardCombine,
     .help =
         "Write a file, in the format of its extension: .csv, .cells.csv, .jsonl, .html, .sql or .txt, then "
         "optionally .gz or .zst. Repeatable. Standard output is then used only with --format. For whole "
         "databases or folders, a folder for the reports.",
     .set = [](Options& to, Text value) { to.output.files.push_back(value); }},
    {.name = "output",
     .letter = 'o',
     .value_name = "FILE",
     .commands = kForDump,
     .help = "The dump, - for standard output, or a folder for a whole database.",
     .set = [](Options& to, Text value) { to.output.files.push_back(value); }},
    {.name = "output",
     .letter = 'o',
     .value_name = "DIR",
     .commands = kForRun,
     .help = "The folder for index.html, summary.json, junit.xml, each check's report and the history.",
     .set = [](Options& to, Text value) { to.output.files.push_back(value); }},
    {.name = "output",
     .letter = 'o',
     .value_name = "FILE",
     .commands = kForShardPlan | kForShardRun,
     .help = "The plan or the part, or - for standard output.",
     .set = [](Options& to, Text value) { to.output.files.push_back(value); }},
    {.name = "summary",
     .value_name = "FILE",
     .commands = kForCompare | kForRun | kForShardCombine,
     .help = "Write the summary as JSON, after a failure too.",
     .set = [](Options& to, Text value) { to.output.summary = value; }},
    {.name = "summary",
     .value_name = "FILE",
     .commands = kForShardPlan,
     .help = "If no plan can be made, write the failure as a JSON summary.",
     .set = [](Options& to, Text value) { to.output.summary = value; }},
    {.name = "limit",
     .value_name = "N",
     .commands = kForResults,
     .help = "Write at most N differences. The counts stay complete.",
     .set = [](Options& to, Text value) { to.output.limit = parse_count(value); }},
    {.name = "quiet",
     .letter = 'q',
     .arity = Arity::flag,
     .commands = kForCompare | kForRun | kForShardCombine,
     .help = "Give the exit status only, as soon as it is certain.",
     .set = [](Options& to, Text) { to.quiet = true; }},
    {.name = "quiet",
     .letter = 'q',
     .arity = Arity::flag,
     .commands = kForDump | kForShardPlan | kForShardRun,
     .help = "Give no notices.",
     .set = [](Options& to, Text) { to.quiet = true; }},
    {.name = "verbatim",
     .arity = Arity::flag,
     .commands = kForResults,
     .help = "In CSV, put no ' before cells that a spreadsheet would run as formulas.",
     .set = [](Options& to, Text) { to.output.verbatim = true; }},
    {.name = "verbose",
     .letter = 'v',
     .arity = Arity::flag,
     .commands = kForReading | kForRun | kForShardWork,
     .help = "Also tell the plan, each SQL statement and the time per stage.",
     .set = [](Options& to, Text) { to.verbose = true; }},
});

constexpr auto kResources = std::to_array<OptionSpec>({
    {.name = "memory",
     .value_name = "SIZE",
     .commands = kForReading | kForCat | kForRun | kForShardWork,
     .help = "Stay within SIZE, plus 64 MB, plus a few times the largest row. Default: a quarter of the "
             "machine's or the control group's memory. At least 16M.",
     .set = [](Options& to, Text value) { to.resources.memory = parse_memory(value); }},
    {.name = "threads",
     .value_name = "N",
     .commands = kForReading | kForCat | kForRun | kForShardWork,
     .help = "Work with N threads. Default: all cores.",
     .set = [](Options& to, Text value) { to.resources.threads = parse_threads(value); }},
    {.name = "temp-dir",
     .value_name = "DIR",
     .commands = kForSorting | kForRun | kForShardWork,
     .help = "Where to sort what does not fit in memory. Default: TMPDIR, else /var/tmp.",
     .set = [](Options& to, Text value) { to.resources.temp_dir = value; }},
    {.name = "timeout",
     .value_name = "DURATION",
     .commands = kForCompare | kForDump | kForInspect | kForRun | kForShardPlan | kForShardWork,
     .help = "Give up after this long, such as 90s or 2h, and cancel what runs on the servers. In a job "
             "and a comparison of whole databases, for each check.",
     .set = [](Options& to, Text value) { to.resources.timeout = value; }},
    {.name = "sort",
     .value_name = "WHO",
     .choices = "auto database local",
     .commands = kForSorting,
     .help = "Who sorts: auto, database or local. The order is verified whoever it is.",
     .set = [](Options& to, Text value) { to.resources.sort = parse_sort_mode(value); }},
    {.name = "sorted",
     .arity = Arity::flag,
     .commands = kForSorting,
     .help = "The inputs are in key order: write at once, and exit 2 if they turn out not to be.",
     .set = [](Options& to, Text) { to.resources.sorted = true; }},
    {.name = "method",
     .value_name = "METHOD",
     .choices = "merge checksum",
     .help = "merge reads every row. checksum lets two far databases rule out equal rows first.",
     .set = [](Options& to, Text value) { to.resources.method = parse_method(value); }},
    {.name = "odbc",
     .arity = Arity::flag,
     .commands = kForReading,
     .help = "Read a URL through ODBC even where a faster lane is built in.",
     .set = [](Options& to, Text) { to.resources.odbc = true; }},
});

constexpr auto kMany = std::to_array<OptionSpec>({
    {.name = "jobs",
     .letter = 'j',
     .value_name = "N",
     .commands = kForCompare | kForRun,
     .help = "Run N checks or tables at once. They share --memory and --threads. Default: 1.",
     .set = [](Options& to, Text value) { to.job.jobs = parse_threads(value); }},
    {.name = "one-snapshot",
     .arity = Arity::flag,
     .commands = kForCompare,
     .help = "Read all tables of a database in one snapshot, one after another. Default: one for each table.",
     .set = [](Options& to, Text) { to.job.one_snapshot = true; }},
    {.name = "write-job",
     .value_name = "FILE",
     .commands = kForCompare,
     .help = "Also write this comparison as a job file, with a check for each table and no password.",
     .set = [](Options& to, Text value) { to.job.write_job = value; }},
    {.name = "set",
     .arity = Arity::repeated,
     .value_name = "NAME=VALUE",
     .commands = kForRun,
     .help = "Fill {{NAME}} in any SQL with VALUE, as a quoted literal. Repeatable.",
     .set = [](Options& to, Text value) { to.job.set.push_back(value); }},
    {.name = "failed",
     .arity = Arity::flag,
     .commands = kForRun,
     .help = "Only the checks that did not pass when they last ran into this folder.",
     .set = [](Options& to, Text) { to.job.failed = true; }},
    {.name = "dry-run",
     .arity = Arity::flag,
     .commands = kForRun,
     .help = "Check the file and print what would run. Connect to nothing and write nothing.",
     .set = [](Options& to, Text) { to.job.dry_run = true; }},
    {.name = "no-mail",
     .arity = Arity::flag,
     .commands = kForRun,
     .help = "Send no mail, whatever the file says.",
     .set = [](Options& to, Text) { to.job.no_mail = true; }},
});

constexpr auto kShards = std::to_array<OptionSpec>({
    {.name = "shards",
     .value_name = "N",
     .commands = kForShardPlan,
     .help = "Into how many shards to split the keys, at most 10,000.",
     .set = [](Options& to, Text value) { to.shard.shards = parse_shards(value); }},
    {.name = "by-hash",
     .arity = Arity::flag,
     .commands = kForShardPlan,
     .help =
         "Split by a hash of the key even where ranges would serve. Every shard then reads both sides whole.",
     .set = [](Options& to, Text) { to.shard.by_hash = true; }},
});

constexpr auto kGroups = std::to_array<OptionGroup>({
    {.title = "What to compare", .options = kWhat},
    {.title = "What counts as equal", .options = kEqual},
    {.title = "Reading text", .options = kText},
    {.title = "Output", .options = kOutput},
    {.title = "Resources", .options = kResources},
    {.title = "Jobs and whole databases", .options = kMany},
    {.title = "Shards", .options = kShards},
});

}  // namespace

std::span<const OptionGroup> option_groups() { return kGroups; }

void set_option(Options& options, const OptionSpec& spec, std::string_view suffix, const std::string& value) {
  try {
    // An unset variable in a script must not quietly turn an option off.
    if (value.empty() && spec.arity != Arity::flag && spec.name != "null") {
      throw Error("the value is empty");
    }
    if (spec.set != nullptr) {
      spec.set(options, value);
    } else if (suffix.empty()) {
      spec.set_side(options.both, value);
    } else {
      spec.set_side(suffix == "-a" ? options.a : options.b, value);
    }
    options.given.push_back({.name = fmt::format("{}{}", spec.name, suffix), .value = value});
  } catch (const Error& error) {
    throw Error(fmt::format("--{}{}: {}", spec.name, suffix, error.what()), error.hint());
  }
}

std::vector<std::string> split_list(const OptionSpec& spec, std::string_view text) {
  // Split, a tolerance of 0,05 would be one of 5. Whole, it is refused.

  const auto is_decimal_comma = [&](std::size_t at) {
    return spec.name.ends_with("tolerance") && at > 0 && at + 1 < text.size() && is_digit(text[at - 1]) &&
           is_digit(text[at + 1]);
  };
  std::vector<std::string> items(1);
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != ',' || is_decimal_comma(at)) {
      items.back() += text[at];
    } else if (items.back().ends_with('\\')) {
      items.back().back() = ',';
    } else {
      items.emplace_back();
    }
  }
  for (std::string& item : items) {
    item = std::string(without_outer_spaces(item));
  }
  return items;
}

}  // namespace rowdiff
