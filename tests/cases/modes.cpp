#include "cases/modes.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "base/file.h"

namespace rowdiff::test {
namespace {

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// "--null=NA" with "-a" is "--null-a=NA".
Words for_one_side(Words options, std::string_view suffix) {
  for (std::string& option : options) {
    option.insert(std::min(option.find('='), option.size()), suffix);
  }
  return options;
}

Outcome checked(Outcome outcome) {
  if (outcome.status != 0) {
    throw std::runtime_error("a step before the comparison failed: " + outcome.err);
  }
  return outcome;
}

// Gives the side's dump, in the order of `key`. What says how to read values, not rows, is left to the
// comparison.
std::string dump(const Trial& trial, Side& side, const Words& key) {
  Words arguments{"dump", side.source, "--output", "-"};
  append(arguments, key);
  Words kept;
  for (const std::string& option : side.options) {
    const bool is_spelling = option.starts_with("--time-zone") || option.starts_with("--date-format") ||
                             option == "--decimal-comma";
    (is_spelling ? kept : arguments).push_back(option);
  }
  side.options = kept;
  side.database = nullptr;
  return checked(trial.call(arguments)).out;
}

bool always(const Trial& /*trial*/, const ComparisonCase& /*expected*/) { return true; }

bool finishes(const Trial& /*trial*/, const ComparisonCase& expected) { return expected.status != 2; }

bool has_file(const Trial& trial, const ComparisonCase& /*expected*/) {
  return trial.a.database == nullptr || trial.b.database == nullptr;
}

bool has_database(const Trial& trial, const ComparisonCase& /*expected*/) {
  return trial.a.database != nullptr || trial.b.database != nullptr;
}

bool has_two_databases(const Trial& trial, const ComparisonCase& /*expected*/) {
  return trial.a.database != nullptr && trial.b.database != nullptr;
}

void swap_sides(Trial& trial) {
  std::swap(trial.a, trial.b);
  trial.swapped = true;
}

void stream_files(Trial& trial) {
  if (trial.a.database == nullptr) {
    trial.input = read_file(std::exchange(trial.a.source, "-"));
  }
  if (trial.b.database == nullptr) {
    // Between them the cases use every compressor, and each case always the same.
    constexpr std::array kCompressors{"gzip", "zstd", "bzip2", "xz"};
    const std::string plain = read_file(trial.b.source);
    const char* compressor = kCompressors.at(plain.size() % kCompressors.size());
    trial.b.source =
        trial.folder->write("packed", checked(run({.arguments = {compressor}, .input = plain})).out);
  }
  trial.renamed = true;
}

// In the order of the comparison's key, where both sides call it by the same name.
void dump_both(Trial& trial) {
  const auto key =
      std::ranges::find_if(trial.options, [](const auto& word) { return word.starts_with("--key="); });
  const bool mapped = std::ranges::any_of(
      trial.options, [](const auto& word) { return word.starts_with("--map") || word == "--by-position"; });
  const Words order = key == trial.options.end() || mapped ? Words{} : Words{*key};
  trial.a.source = trial.folder->write("a.rdump", dump(trial, trial.a, order));
  trial.b.source = trial.folder->write("b.rdump", dump(trial, trial.b, order));
  trial.renamed = true;
}

// In the order of its own key, so it is often sorted again.
void pipe_dump_of_a(Trial& trial) {
  trial.input = dump(trial, trial.a, {});
  trial.a.source = "-";
  trial.renamed = true;
}

bool counts_every_difference(const Trial& trial) {
  return std::ranges::none_of(trial.options, [](const std::string& word) {
    return word.starts_with("--only") || word.starts_with("--allow") || word.starts_with("--limit");
  });
}

bool lists_keys(const Trial& trial, const ComparisonCase& expected) {
  return !expected.differences.empty() && counts_every_difference(trial);
}

bool is_equal(const Trial& trial, const ComparisonCase& expected) {
  return expected.status == 0 && counts_every_difference(trial);
}

// Between them the cases use every format, and each case always the same.
void take_keys_from_result(Trial& trial) {
  constexpr std::array kResults{"keys.csv", "keys.cells.csv.gz", "keys.jsonl.zst"};
  const std::string& first = trial.options.empty() ? trial.a.source : trial.options.front();
  const std::string result =
      kResults.at((first.size() + trial.a.options.size() + trial.b.options.size()) % kResults.size());
  trial.compare({"--output=" + result});
  trial.options.push_back("--keys-from=" + result);
  trial.extent = Extent::differing_keys;
}

void compare_aggregates(Trial& trial) {
  trial.options.emplace_back("--aggregates");
  trial.extent = Extent::aggregates;
}

constexpr std::array kModes{
    Mode{"plain", always, [](Trial& /*trial*/) {}},
    Mode{"swapped", always, swap_sides},
    Mode{"least", always,
         [](Trial& trial) { append(trial.options, {"--memory=16M", "--threads=1", "--sort=local"}); }},
    Mode{"threads", always, [](Trial& trial) { trial.options.emplace_back("--threads=5"); }},
    Mode{"streams", has_file, stream_files},
    Mode{"odbc", has_database, [](Trial& trial) { trial.options.emplace_back("--odbc"); }},
    Mode{"database-sort", has_database, [](Trial& trial) { trial.options.emplace_back("--sort=database"); }},
    Mode{"checksum", has_two_databases,
         [](Trial& trial) { trial.options.emplace_back("--method=checksum"); }},
    Mode{"dumps", finishes, dump_both},
    Mode{"piped-dump", finishes, pipe_dump_of_a},
    Mode{"recheck", finishes, [](Trial& trial) { trial.options.emplace_back("--recheck=0s"); }},
    Mode{"keys-from", lists_keys, take_keys_from_result},
    Mode{"shards", finishes, [](Trial& trial) { trial.shards = 3; }},
    Mode{"aggregates", is_equal, compare_aggregates},
};

}  // namespace

Outcome Trial::call(const Words& arguments) const {
  Command command{.arguments = {build_path("rowdiff")},
                  .input = input,
                  .environment = {{"TZ", "Asia/Kathmandu"}, {"LC_ALL", "C"}, {"TMPDIR", folder->path()}},
                  .folder = folder->path()};
  append(command.arguments, arguments);
  // A plan does not keep them.
  if (shards > 0) {
    command.environment.merge(passwords_of(a.source, b.source));
  }
  return run(command);
}

Outcome Trial::compare(const Words& more_options) const {
  Words arguments{a.source, b.source};
  append(arguments, for_one_side(a.options, "-a"));
  append(arguments, for_one_side(b.options, "-b"));
  append(arguments, options);
  if (shards > 0) {
    const ScratchFolder work;
    const std::string plan = work.path("plan.json");
    arguments.insert(arguments.begin(),
                     {"shard", "plan", "--shards=" + std::to_string(shards), "--output", plan});
    std::string said = checked(call(arguments)).err;
    arguments = {"shard", "combine", plan};
    for (std::size_t shard = 0; shard < shards; ++shard) {
      arguments.push_back(work.path(std::to_string(shard)));
      said += checked(call({"shard", "run", plan, std::to_string(shard), "--output", arguments.back()})).err;
    }
    append(arguments, more_options);
    Outcome outcome = call(arguments);
    outcome.err.insert(0, said);
    return outcome;
  }
  append(arguments, more_options);
  return call(arguments);
}

std::span<const Mode> modes() { return kModes; }

}  // namespace rowdiff::test
