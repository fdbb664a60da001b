#include "cli/command.h"

#include <array>

#include "compare/option_table.h"

namespace rowdiff {

std::span<const Command> commands() {
  static constexpr auto kCommands = std::to_array<Command>({
      {.operands = "A B",
       .sources = 2,
       .options = kForCompare,
       .purpose = "compare two sources",
       .description = "Reports the rows that are only in A, only in B or changed, and says why they differ. "
                      "The exit status is 0 for equal, 1 for different and 2 for trouble. Two databases with "
                      "no table or query, or two folders, are compared table by table.",
       .run = run_compare},
      {.name = "run",
       .operands = "JOB.toml [NAME|TAG...]",
       .sources = 0,
       .options = kForRun,
       .purpose = "run a file of checks",
       .description =
           "Runs the checks of a job file, or those with one of the names or tags. A check's settings "
           "are the long options of a comparison. The exit status is 2 if any check failed to finish "
           "or the mail failed, else 1 if any differs.",
       .run = run_job_file},
      {.name = "dump",
       .operands = "SOURCE -o FILE.rdump",
       .options = kForDump,
       .purpose = "save one side, sorted and compressed",
       .description =
           "Saves a source in key order, with its column names, types and key. The dump compares as "
           "its source would. Values are stored as they are, so give rules such as --trim when you "
           "compare. A database without --table goes to a folder, one dump for each table.",
       .run = run_dump},
      {.name = "cat",
       .operands = "FILE.rdump",
       .options = kForCat,
       .purpose = "print a dump as CSV",
       .description = "Prints a dump as CSV, in key order and with every value verbatim.",
       .run = run_cat},
      {.name = "inspect",
       .operands = "SOURCE",
       .options = kForInspect,
       .purpose = "list tables or columns; verify a dump",
       .description = "Lists a database's tables, or the columns, types and key of one table, query or file. "
                      "A dump is also read to its end, which verifies it.",
       .run = run_inspect},
      {.name = "ui",
       .sources = 0,
       .purpose = "the same work from a browser",
       .description =
           "Serves a page on this machine alone, prints its secret address and opens it in a browser. The "
           "page leads from two sources to a report, and gives the equivalent command. Ctrl+C stops it.",
       .run = run_ui},
      {.name = "shard",
       .operands = "plan|run|combine",
       .sources = 0,
       .purpose = "one comparison over many machines",
       .description =
           "Splits a comparison by key into shards, which any scheduler can run, and combines what "
           "they found. Every machine needs the same rowdiff, and files at the same paths."},
      {.name = "shard plan",
       .operands = "A B --shards N -o PLAN",
       .sources = 2,
       .options = kForShardPlan,
       .purpose = "fix the options and the boundaries",
       .description =
           "Writes a plan as JSON, without passwords, in which every key falls in one shard. It splits "
           "by sampled ranges of the key where a database or a dump can give just a range, otherwise "
           "by a hash, and says what that costs.",
       .run = run_shard_plan},
      {.name = "shard run",
       .operands = "PLAN I -o PART",
       .sources = 0,
       .options = kForShardRun,
       .purpose = "compare shard I, counted from 0",
       .description =
           "Compares the keys of one shard and writes its part, whole or not at all. It is safe to "
           "repeat. The exit status is 0 once the part is written, whatever differs, and 2 for trouble. "
           "Options given here replace the plan's.",
       .run = run_one_shard},
      {.name = "shard combine",
       .operands = "PLAN PART...",
       .sources = 0,
       .options = kForShardCombine,
       .purpose = "report as one run would",
       .description =
           "Gives the differences, counts and exit status of the whole comparison from one part for each "
           "shard, in any order. A part that is missing, repeated, damaged or of another plan is exit 2. "
           "Options given here replace the plan's.",
       .run = run_shard_combine},
  });
  return kCommands;
}

const Command& command_in(std::span<const std::string> words) {
  const Command* found = commands().data();
  std::string name;
  for (const std::string& word : words) {
    name += (name.empty() ? "" : " ") + word;
    const auto named = std::ranges::find(commands(), name, &Command::name);
    if (named == commands().end() || !named->is_under(*found)) {
      break;
    }
    found = &*named;
  }
  return *found;
}

}  // namespace rowdiff
