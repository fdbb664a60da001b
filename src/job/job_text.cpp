#include "job/job_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compare/resources.h"
#include "db/table_lookup.h"
#include "job/job_options.h"
#include "job/toml_writing.h"

namespace rowdiff {
namespace {

namespace fs = std::filesystem;

class JobText {
 public:
  JobText(const Options& options, std::string folder) : options_(options), folder_(std::move(folder)) {}

  std::string one_check() const {
    const std::string& table = options_.a.table.empty() ? options_.both.table : options_.a.table;
    return fmt::format("{}\n[checks.{}]\n{}", head(), toml_key(table.empty() ? "comparison" : table),
                       settings(compares_all_tables(options_), false));
  }

  std::string many_checks(std::span<const TablePair> tables) const {
    std::string text = head() + settings(true, true);
    for (const TablePair& pair : tables) {
      if (pair.chosen) {
        text += fmt::format("\n[checks.{}]\n{}", toml_key(pair.name), check_for(pair));
      }
    }
    return text;
  }

  // For a file that starts with the head of `first`.
  std::string named_check(const std::string& name, const Options& first) const {
    const auto own = [&](std::string_view key, const SideOptions& side, const SideOptions& usual) {
      return side.source == usual.source ? "" : line(key, source(side));
    };
    return fmt::format("\n[checks.{}]\n{}{}{}", toml_key(name), own("a", options_.a, first.a),
                       own("b", options_.b, first.b), settings(false, false));
  }

  std::string head() const {
    return fmt::format(
        "# Run it with `rowdiff run FILE -o DIR`. A check's settings are the long options, without dashes.\n"
        "# Passwords come from ROWDIFF_PASSWORD_A and ROWDIFF_PASSWORD_B, or from a source's "
        "password-env.\n\n"
        "[sources]\n{}{}\n[defaults]\na = \"a\"\nb = \"b\"\n",
        line("a", source(options_.a)), line("b", source(options_.b)));
  }

 private:
  static std::string line(std::string_view key, std::string_view text) {
    return fmt::format("{} = {}\n", key, toml_string(text));
  }

  std::string path(const std::string& given) const {
    if (given == "-" || (given.starts_with("/dev/") && !given.starts_with("/dev/shm/")) ||
        given.starts_with("/proc/")) {
      throw Error(fmt::format("{}: a job cannot name a pipe or a device", given), "put it in a file");
    }
    return folder_.empty() || fs::path(given).is_absolute() ? fs::absolute(given)
                                                            : fs::proximate(given, folder_);
  }

  std::string source(const SideOptions& side) const {
    return with_path(without_secrets(side.source), [&](const std::string& given) { return path(given); });
  }

  std::string settings(bool all_tables, bool tables_are_listed) const {
    std::string text;
    std::set<std::string> done;
    for (const GivenOption& given : options_.given) {
      const std::string& name = given.name;
      const bool chooses = name == "tables" || name == "exclude-tables" || name == "one-snapshot";
      const bool of_the_run = is_for_command_line_only(name) || name == "quiet" || name == "verbose" ||
                              (names_output(name) && (all_tables || given.value == "-"));
      if (!of_the_run && !(chooses && tables_are_listed) && done.insert(name).second) {
        text += fmt::format("{} = {}\n", name, value_of(name));
      }
    }
    return text;
  }

  std::string value_of(const std::string& name) const {
    const OptionSpec& spec = *comparison_option(name);
    std::vector<std::string> values;
    for (const auto& [other, value] : options_.given) {
      if (other == name && takes_sql(spec) && value.starts_with('@')) {
        values.push_back('@' + path(value.substr(1)));
      } else if (other == name) {
        values.push_back(takes_path(spec) ? path(value) : value);
      }
    }
    if (spec.arity == Arity::flag) {
      return "true";
    }
    return spec.arity == Arity::one ? toml_string(values.back()) : toml_array(values);
  }

  std::string check_for(const TablePair& pair) const {
    std::array<std::string, 2> tables;
    std::string text;
    for (std::size_t side = 0; side < 2; ++side) {
      const std::optional<Member>& member = pair.sides.at(side);
      if (!member) {
        text += line("doc", fmt::format("The table is only in {}", "BA"[side])) + "enabled = false\n";
        tables.at(side) = names_database((side == 0 ? options_.a : options_.b).source) ? pair.name : "";
      } else if (member->path.empty()) {
        tables.at(side) = db::display_name(member->table);
      } else {
        text += line(side == 0 ? "a" : "b", path(member->path));
      }
    }
    if (tables[0] == tables[1]) {
      return tables[0].empty() ? text : text + line("table", tables[0]);
    }
    return text + (tables[0].empty() ? "" : line("table-a", tables[0])) +
           (tables[1].empty() ? "" : line("table-b", tables[1]));
  }

  const Options& options_;
  std::string folder_;
};

}  // namespace

std::string job_text(const Options& options, const std::string& folder, std::span<const TablePair> tables) {
  const JobText text(options, folder);
  return tables.empty() ? text.one_check() : text.many_checks(tables);
}

std::string job_text(std::span<const NamedOptions> checks) {
  const Options& first = checks.front().options;
  std::string text = JobText(first, "").head();
  std::set<std::string> taken;
  for (const NamedOptions& check : checks) {
    text += JobText(check.options, "").named_check(unique_name(check.name, taken), first);
  }
  return text;
}

std::unique_ptr<Destination> draft_job(const Options& options, std::span<const TablePair> tables) {
  const std::string& path = options.job.write_job;
  std::vector<std::string> inputs = inputs_of(options);
  for (const TablePair& pair : tables) {
    for (const std::optional<Member>& member : pair.sides) {
      inputs.push_back(member ? member->path : "");
    }
  }
  check_not_among(inputs, path);
  const std::string temp_dir = share_out(options.resources).temp_dir;
  auto file = open_named_output(path, temp_dir);
  file->write(job_text(options, path == "-" ? "" : fs::absolute(path).parent_path(), tables));
  return file;
}

}  // namespace rowdiff
