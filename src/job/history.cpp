#include "job/history.h"

#include <fmt/core.h>

#include <filesystem>

#include "base/file.h"
#include "base/machine.h"
#include "job/toml_text.h"
#include "job/toml_writing.h"
#include "rowdiff/compare.h"

namespace rowdiff {
namespace {

constexpr std::uint64_t kVersion = 1;

// Members that it does not ask for are passed over, so that a later release can add some.
Entry member(const Entry& table, const std::string& key) {
  for (const Entry& entry : table.members()) {
    if (entry.key == key) {
      return entry;
    }
  }
  table.fail(key + " is missing");
}

std::vector<std::string> names(const Entry& array) {
  std::vector<std::string> result;
  for (const Entry& item : array.items()) {
    result.push_back(item.scalar());
  }
  return result;
}

CheckRecord read_record(const Entry& table) {
  CheckRecord record{.name = member(table, "name").scalar(),
                     .check = member(table, "check").scalar(),
                     .stem = member(table, "stem").text(),
                     .time = static_cast<std::int64_t>(member(table, "time").count()),
                     .result = member(table, "result").text(),
                     .passed = member(table, "passed").flag(),
                     .unpaired = names(member(table, "unpaired")),
                     .key = names(member(table, "key")),
                     .differences = member(table, "differences").count()};
  if (record.stem.starts_with('.') || record.stem.find_first_of("/:\n") != std::string::npos) {
    table.fail("stem is not a plain file name");
  }
  return record;
}

}  // namespace

History read_history(const std::string& folder) {
  const std::filesystem::path path = std::filesystem::path(folder) / kHistoryFile;
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    return {};
  }
  try {
    const toml::table root = parse_toml(read_file(path), path);
    const Entry file{.value = &root};
    if (const Entry version = member(file, "version"); version.count() != kVersion) {
      version.fail(fmt::format("the history is of version {}, which needs a later rowdiff", version.count()));
    }
    History history{.mail_owed = member(file, "mail-owed").flag()};
    for (const Entry& table : member(file, "checks").items()) {
      history.checks.push_back(read_record(table));
    }
    return history;
  } catch (const Error& error) {
    throw Error(error.what(), "remove the file to start without a history, or name another folder");
  }
}

std::string history_text(const History& history) {
  std::string text =
      fmt::format("# What rowdiff remembers of its runs in this folder.\nversion = {}\nmail-owed = {}\n",
                  kVersion, history.mail_owed);
  for (const CheckRecord& record : history.checks) {
    text += fmt::format(
        "\n[[checks]]\nname = {}\ncheck = {}\nstem = {}\ntime = {}\nresult = {}\npassed = {}\nunpaired = {}\n"
        "key = {}\ndifferences = {}\n",
        toml_string(record.name), toml_string(record.check), toml_string(record.stem), record.time,
        toml_string(record.result), record.passed, toml_array(record.unpaired), toml_array(record.key),
        record.differences);
  }
  return text;
}

Trend trend_between(const std::string& earlier, const std::string& current, const ResourceOptions& resources,
                    const std::stop_token& stop) {
  const Options options{
      .both = {.text = {.delimiter = '\t', .skip = 0}},
      .a = {.source = std::filesystem::absolute(earlier)},
      .b = {.source = std::filesystem::absolute(current)},
      .resources = {
          .memory = resources.memory, .threads = resources.threads, .temp_dir = resources.temp_dir}};
  Observer nobody;
  const Summary summary = compare(options, nobody, stop);
  release_free_memory();
  return {.fresh = summary.b.unpaired, .persisting = summary.equal, .resolved = summary.a.unpaired};
}

}  // namespace rowdiff
