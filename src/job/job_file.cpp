#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/input_files.h"
#include "base/words.h"
#include "compare/levels/match_query.h"
#include "compare/option_values.h"
#include "compare/side_options.h"
#include "db/address.h"
#include "job/job.h"
#include "job/job_options.h"
#include "job/settings.h"
#include "job/tables.h"

namespace rowdiff {
namespace {

struct NamedSource {
  std::string source;
  std::optional<std::string> password;
  Settings settings;
  std::optional<Error> obstacle;
};

// A check's table as it is written, or [defaults].
struct Layer {
  std::array<std::optional<NamedSource>, 2> sources;
  std::string doc;
  std::vector<std::string> tags;
  bool enabled = true;
  Settings settings;
  std::optional<Entry> levels;
};

std::string source_at(const Entry& entry) {
  const std::string source =
      with_path(entry.text(), [&](const std::string& path) { return entry.path(path); });
  if (names_database(source)) {
    entry.at([&] { db::parse_address(source, std::nullopt); });
  }
  return source;
}

NamedSource read_source(const Entry& table) {
  if (table.value->is_string()) {
    return {.source = source_at(table)};
  }
  NamedSource named;
  for (const Entry& entry : table.members()) {
    if ((entry.key == "url" || entry.key == "url-env") && !named.source.empty()) {
      entry.fail("url and url-env both say where the source is");
    } else if (entry.key == "url") {
      named.source = source_at(entry);
    } else if (entry.key == "url-env") {
      // Until it is set, it has to pass for a database.
      named.source = secret_named_by(entry, named.obstacle).value_or("odbc:");
      if (!names_database(named.source)) {
        entry.fail(fmt::format("{} does not hold a database URL", entry.text()));
      }
      entry.at([&] { db::parse_address(named.source, std::nullopt); });
    } else if (entry.key == "password-env") {
      named.password = secret_named_by(entry, named.obstacle);
    } else {
      named.settings.push_back(read_setting(entry, "a source", {"url", "url-env", "password-env"}, true));
    }
  }
  if (named.source.empty()) {
    table.fail(fmt::format("the source \"{}\" has no url", table.key));
  }
  return named;
}

class JobReader {
 public:
  explicit JobReader(const std::string& path)
      : root_(parse_toml(read_written_file(path), path)),
        job_{.title = std::filesystem::path(path).stem(), .files = {path}} {}

  Job read() && {
    const std::vector<std::string> names{"sources", "defaults", "checks", "mail"};
    std::map<std::string, std::vector<Entry>> parts;
    for (const Entry& part : Entry{.value = &root_}.members()) {
      if (std::ranges::count(names, part.key) == 0) {
        part.fail_unknown("a job", names);
      }
      parts[part.key] = part.members();
      if (part.key == "mail") {
        job_.mail = read_mail_settings(part);
      }
    }
    for (const Entry& entry : parts["sources"]) {
      sources_.emplace(entry.key, read_source(entry));
    }
    read_defaults(parts["defaults"]);
    for (const Entry& entry : parts["checks"]) {
      job_.checks.push_back(read_check(entry));
    }
    if (job_.checks.empty()) {
      throw Error(job_.files.front() + ": the job has no check", "start one with [checks.NAME]");
    }
    return std::move(job_);
  }

  Job read_mail() && {
    for (const Entry& part : Entry{.value = &root_}.members()) {
      if (part.key == "mail") {
        job_.mail = read_mail_settings(part);
      }
    }
    return std::move(job_);
  }

 private:
  // `a` and `b` name a source, or are one.
  NamedSource source_for(const Entry& entry) const {
    const std::string name = entry.text();
    if (const auto found = sources_.find(name); found != sources_.end()) {
      return found->second;
    }
    if (std::error_code ignored; name.find_first_of("./:=") != std::string::npos ||
                                 std::filesystem::exists(entry.path(name), ignored)) {
      return {.source = source_at(entry)};
    }
    std::vector<std::string> known;
    known.reserve(sources_.size());
    for (const auto& [other, source] : sources_) {
      known.push_back(other);
    }
    const std::string likely = nearest(name, known);
    entry.fail(fmt::format("there is no source \"{}\"", name),
               likely.empty() ? "name it under [sources], or give a URL or a path"
                              : fmt::format("did you mean \"{}\"?", likely));
  }

  void read_layer(const std::vector<Entry>& entries, std::string_view where, Layer& layer) const {
    for (const Entry& entry : entries) {
      if (entry.key == "a" || entry.key == "b") {
        layer.sources.at(entry.key == "a" ? 0 : 1) = source_for(entry);
      } else if (entry.key == "doc") {
        layer.doc = entry.scalar();
      } else if (entry.key == "tags") {
        layer.tags = entry.texts();
      } else if (entry.key == "enabled") {
        layer.enabled = entry.flag();
      } else if (entry.key == "levels") {
        layer.levels = entry;
      } else {
        layer.settings.push_back(read_setting(entry, where, {"a", "b", "doc", "tags", "enabled", "levels"}));
      }
    }
  }

  void read_defaults(const std::vector<Entry>& entries) {
    for (const Entry& entry : entries) {
      if (names_output(entry.key) || entry.key == "levels") {
        entry.fail(entry.key + " cannot be shared by all checks", "move it to one of them");
      }
    }
    read_layer(entries, "[defaults]", defaults_);
    for (const Setting& setting : defaults_.settings) {
      if (setting.name == "memory") {
        job_.memory = parse_memory(setting.values.front());
      }
    }
    std::erase_if(defaults_.settings, [](const Setting& setting) { return setting.name == "memory"; });
  }

  Check read_check(const Entry& table) {
    Layer own{.sources = defaults_.sources,
              .doc = defaults_.doc,
              .tags = defaults_.tags,
              .enabled = defaults_.enabled};
    read_layer(table.members(), "a check", own);
    if (table.key.empty()) {
      table.fail("a check needs a name");
    }
    Check check{.name = table.key, .doc = own.doc, .tags = own.tags, .enabled = own.enabled};
    Settings inherited = defaults_.settings;
    Settings source_scripts;
    for (std::size_t side = 0; side < 2; ++side) {
      const std::optional<NamedSource>& named = own.sources.at(side);
      if (!named) {
        table.fail(fmt::format("the check \"{}\" has no side {}", check.name, "ab"[side]),
                   fmt::format("add {} = \"SOURCE\" to it or to [defaults]", "ab"[side]));
      }
      (side == 0 ? check.options.a : check.options.b) = {.source = named->source,
                                                         .password = named->password};
      check.obstacle = check.obstacle ? check.obstacle : named->obstacle;
      for (Setting setting : named->settings) {
        setting.suffix = side == 0 ? "-a" : "-b";
        if (setting.spec == nullptr) {
          source_scripts.push_back(setting);
        } else {
          inherited = overlaid(inherited, {setting});
        }
      }
    }
    if (own.levels) {
      std::erase_if(inherited, [](const Setting& one) { return one.name == "table" || one.name == "query"; });
    }
    apply(source_scripts, check);
    apply(overlaid(inherited, own.settings), check);
    if (own.levels) {
      read_levels(*own.levels, check);
    }
    table.at([&] { check_as_a_whole(check); });
    return check;
  }

  void note_sql(const Setting& setting, Check& check) {
    check.variables.insert(check.variables.end(), setting.variables.begin(), setting.variables.end());
    job_.files.insert(job_.files.end(), setting.files.begin(), setting.files.end());
    files_.add(setting.files);
  }

  void apply(const Settings& settings, Check& check) {
    for (const Setting& setting : settings) {
      note_sql(setting, check);
      if (setting.spec == nullptr) {
        add_script(setting, check);
        continue;
      }
      for (const std::string& value : setting.values) {
        set_option(check.options, *setting.spec, setting.suffix, value);
      }
    }
  }

  // What was set up last is torn down first.
  static void add_script(const Setting& setting, Check& check) {
    bool applies = setting.values.empty();
    for (std::size_t side = 0; side < 2; ++side) {
      if (setting.suffix != (side == 0 ? "-b" : "-a") &&
          names_database((side == 0 ? check.options.a : check.options.b).source)) {
        const bool setup = setting.name == "setup";
        std::vector<std::string>& script =
            setup ? check.scripts.at(side).setup : check.scripts.at(side).teardown;
        script.insert(setup ? script.end() : script.begin(), setting.values.begin(), setting.values.end());
        applies = true;
      }
    }
    if (!applies) {
      setting.entry.fail(fmt::format("{} is SQL, and the check \"{}\" has no database to run it on",
                                     setting.entry.key, check.name));
    }
  }

  void read_levels(const Entry& array, Check& check) {
    if (!array.value->is_array_of_tables()) {
      array.fail("levels takes a list of tables",
                 fmt::format("start each with [[checks.{}.levels]]", check.name));
    }
    if (!names_database(check.options.a.source) || !names_database(check.options.b.source)) {
      array.fail("levels are SQL, so both sides have to be databases");
    }
    for (const SideOptions* side : {&check.options.both, &check.options.a, &check.options.b}) {
      if (!side->table.empty() || !side->query.empty()) {
        array.fail("levels bring their own queries", "leave out the check's table or query");
      }
    }
    array.at([&] { check_options_for_levels(check.options); });
    for (const Entry& table : array.items()) {
      check.levels.push_back(read_level(table, check));
    }
  }

  Level read_level(const Entry& table, Check& check) {
    const std::vector<std::string> names{"key", "query", "query-a", "query-b"};
    Options options;
    for (const Entry& entry : table.members()) {
      if (std::ranges::count(names, entry.key) == 0) {
        entry.fail_unknown("a level", names);
      }
      const Setting setting = read_setting(entry, "a level", {});
      note_sql(setting, check);
      for (const std::string& value : setting.values) {
        entry.at([&] {
          if (setting.name == "query") {
            check_level_query(value, check.levels);
          }
          set_option(options, *setting.spec, setting.suffix, value);
        });
      }
    }
    Level level{.key = options.columns.key.empty() ? check.options.columns.key : options.columns.key,
                .query_a = options_of(options, Side::a).query,
                .query_b = options_of(options, Side::b).query};
    if (level.key.empty()) {
      table.fail("the level has no key");
    }
    if (level.query_a.empty() || level.query_b.empty()) {
      table.fail(fmt::format("the level has no query-{}", level.query_a.empty() ? 'a' : 'b'));
    }
    return level;
  }

  // The engine's own quotes and comments are known only once it is connected, so this errs on the side of
  // passing.
  static void check_level_query(const std::string& sql, const std::vector<Level>& above) {
    if (above.empty() && !MatchQuery(sql, {.hash_comments = true}).uses().empty()) {
      throw Error("the first level has no level above it to match");
    }
    if (!above.empty() && !matches_pattern("*{{*match*}}*", ascii_lower(sql))) {
      throw Error("below the first level, a query needs {{match EXPR, ...}}");
    }
  }

  void check_as_a_whole(const Check& check) {
    const Options& options = check.options;
    const bool many = is_for_all_tables(check);
    many ? check_for_all_tables(options) : check_for_one_table(options);
    for (const Side side : {Side::a, Side::b}) {
      const SideOptions own = options_of(options, side);
      if (!many && check.levels.empty() && names_database(own.source) && own.table.empty() &&
          own.query.empty() &&
          !std::filesystem::is_directory((side == Side::a ? options.b : options.a).source)) {
        throw on_side(side, Error("no table was named", "add table, query or levels"));
      }
    }
    for (const auto& [name, path] : options.given) {
      if (!names_output(name)) {
        continue;
      }
      if (many) {
        throw Error(name + " names one file, and the check compares many tables");
      }
      files_.refuse_as_output(path);
      if (check.enabled && !outputs_.insert(std::filesystem::absolute(path).lexically_normal()).second) {
        throw Error(path + ": two outputs would go to this file", "give each a name of its own");
      }
    }
  }

  const toml::table root_;
  Job job_;
  InputFiles files_{job_.files};
  std::map<std::string, NamedSource> sources_;
  Layer defaults_;
  std::set<std::filesystem::path> outputs_;
};

}  // namespace

bool is_for_all_tables(const Check& check) {
  return check.levels.empty() && compares_all_tables(check.options);
}

Job load_job(const std::string& path) { return JobReader(path).read(); }

std::optional<Job> load_job_mail(const std::string& path) {
  try {
    // A pipe was used up by the first reading.
    return std::filesystem::is_regular_file(path) ? std::optional(JobReader(path).read_mail()) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace rowdiff
