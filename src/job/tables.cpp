#include "job/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/output_folder.h"
#include "base/words.h"
#include "compare/pair_columns.h"
#include "compare/whole_database.h"
#include "db/table_lookup.h"
#include "job/toml_writing.h"
#include "sort/dump_source.h"

namespace rowdiff {
namespace {

namespace fs = std::filesystem;

// "orders" for orders.csv.gz; nothing for a file that does not look like a table.
std::optional<std::string> table_name(fs::path file) {
  const auto ends_in = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::count(extensions, ascii_lower(file.extension().string())) != 0;
  };
  if (ends_in({".gz", ".zst", ".bz2", ".xz"})) {
    file = file.stem();
  }
  return ends_in({".csv", ".tsv", ".psv", ".tab", ".txt", ".dat", ".rdump"})
             ? std::optional(file.stem().string())
             : std::nullopt;
}

// A dump that still has the file name that `rowdiff dump` made from its table's goes by the table's own.
TableEntry table_in(const fs::path& file, const std::string& stem) {
  try {
    if (file.extension() == ".rdump") {
      const DumpHeader header = DumpSource(std::make_unique<Input>(file), {}).header();
      const TableEntry table{.schema = header.table_schema, .name = header.table};
      for (const std::string& name : {table.name, db::display_name(table)}) {
        if (!table.name.empty() && FileNamer().stem_for(name) == stem.substr(0, stem.find('~'))) {
          return table;
        }
      }
    }
  } catch (const Error&) {
    return {.name = stem};  // its check will tell
  }
  return {.name = stem};
}

std::vector<Member> files_of(const std::string& folder, Observer& observer) {
  std::error_code failure;
  const std::set<fs::path> paths(fs::directory_iterator(folder, failure), fs::directory_iterator());
  if (failure) {
    throw Error(fmt::format("{}: cannot open: {}", folder, failure.message()));
  }
  if (OutputFolder::is_half_replaced(folder)) {
    throw Error(fmt::format("{}: rowdiff has replaced only some of its files", folder),
                "wait for the run that writes it, or repeat that run if it was killed");
  }
  std::vector<Member> members;
  std::vector<std::string> others;
  std::map<std::string, int> uses;
  for (const fs::path& path : paths) {
    if (path.filename().string().starts_with('.')) {
      continue;
    }
    if (const auto name = table_name(path.filename()); name && !fs::is_directory(path, failure)) {
      members.push_back({.table = table_in(path, *name), .path = path});
      ++uses[db::display_name(members.back().table)];
    } else {
      others.push_back(path.filename());
    }
  }
  for (Member& member : members) {
    if (uses[db::display_name(member.table)] > 1) {
      member.table = {.name = fs::path(member.path).filename()};
    }
  }
  if (!others.empty()) {
    observer.notice(
        fmt::format("{}: not compared, since they are not named like delimited files or dumps: {}", folder,
                    listed(others)));
  }
  return members;
}

// One side's tables.
struct Listing {
  Listing(const Options& options, Side side, Database* database, Observer& observer) {
    const SideOptions& own = side == Side::a ? options.a : options.b;
    try {
      if (database == nullptr) {
        members = files_of(own.source, observer);
      } else {
        for (TableEntry& table : database->tables(own.schema.empty() ? options.both.schema : own.schema)) {
          members.push_back({.table = std::move(table)});
        }
      }
    } catch (const Error& error) {
      throw on_side(side, error);
    }
    std::set<std::string> schemas;
    for (const Member& member : members) {
      names.push_back(member.table.name);
      qualified.push_back(db::display_name(member.table));
      schemas.insert(member.table.schema);
    }
    many_schemas = schemas.size() > 1;
    // Of several tables with one name, the name alone means the one in the usual schema.
    const std::set<std::string> all(qualified.begin(), qualified.end());
    for (std::size_t i = 0; i < names.size(); ++i) {
      for (const std::string usual : {"public.", "dbo."}) {
        if (all.contains(usual + names[i]) && qualified[i] != usual + names[i]) {
          names[i] = qualified[i];
        }
      }
    }
  }

  std::vector<Member> members;
  std::vector<std::string> names;
  std::vector<std::string> qualified;
  bool many_schemas = false;
};

// Two sides that have one schema each need not call it the same.
std::vector<TablePair> paired(const Listing& a, const Listing& b) {
  Partners partners;
  if (a.many_schemas || b.many_schemas) {
    pair_names(a.qualified, b.qualified, false, partners);
  }
  if (!a.many_schemas || !b.many_schemas) {
    pair_names(a.names, b.names, false, partners);
  }
  std::vector<TablePair> pairs;
  std::vector<bool> taken(b.members.size());
  for (std::size_t i = 0; i < a.members.size(); ++i) {
    pairs.push_back({.name = (a.many_schemas ? a.qualified : a.names)[i], .sides = {a.members[i]}});
    if (const auto partner = partners[i]) {
      pairs.back().sides[1] = b.members[*partner];
      taken[*partner] = true;
    }
  }
  for (std::size_t i = 0; i < b.members.size(); ++i) {
    if (!taken[i]) {
      pairs.push_back(
          {.name = (b.many_schemas ? b.qualified : b.names)[i], .sides = {std::nullopt, b.members[i]}});
    }
  }
  return pairs;
}

// What is said of a table under either of its names holds for both.
bool is_named(const TablePair& pair, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(pair.sides, [&](const std::optional<Member>& member) {
    return member &&
           (names_table(patterns, member->table.schema, member->table.name) ||
            (!member->path.empty() && names_table(patterns, "", fs::path(member->path).filename())));
  });
}

}  // namespace

bool names_table_file(const std::string& path) { return table_name(path).has_value(); }

bool compares_all_tables(const Options& options) {
  return options.both.table.empty() && options.both.query.empty() &&
         std::ranges::all_of(std::array{&options.a, &options.b}, [](const SideOptions* side) {
           std::error_code ignored;
           return side->table.empty() && side->query.empty() &&
                  (names_database(side->source) ||
                   (side->source != "-" && fs::is_directory(side->source, ignored)));
         });
}

void check_for_all_tables(const Options& options) {
  if (options.job.one_snapshot && !options.recheck.empty()) {
    throw Error("--recheck reads the tables again, and in --one-snapshot they never change");
  }
  if (options.job.one_snapshot && !names_database(options.a.source) && !names_database(options.b.source)) {
    throw Error("--one-snapshot applies to a database, and neither side is one");
  }
}

void check_for_one_table(const Options& options) {
  for (const auto& [option, given] : {std::pair{"tables", !options.tables.empty()},
                                      {"exclude-tables", !options.exclude_tables.empty()},
                                      {"one-snapshot", options.job.one_snapshot},
                                      {"jobs", options.job.jobs > 1}}) {
    if (given) {
      throw Error(fmt::format("--{} applies to whole databases and folders", option),
                  "both sides have to be one of those, with no --table or --query");
    }
  }
}

std::vector<TablePair> pair_tables(const Options& options, const Databases& databases, Observer& observer) {
  const Listing a(options, Side::a, databases[0].get(), observer);
  std::vector<TablePair> pairs = paired(a, Listing(options, Side::b, databases[1].get(), observer));
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (TablePair& pair : pairs) {
    names.push_back(pair.name = unique_name(pair.name, taken));
    const bool is_table =
        std::ranges::any_of(pair.sides, [](const auto& member) { return member && !member->table.view; });
    pair.chosen = (options.tables.empty() ? is_table : is_named(pair, options.tables)) &&
                  !is_named(pair, options.exclude_tables);
  }
  for (const std::string& pattern : options.tables) {
    if (std::ranges::none_of(pairs, [&](const TablePair& pair) { return is_named(pair, {pattern}); })) {
      const std::string likely = nearest(pattern, names);
      throw Error(fmt::format("--tables: no table matches \"{}\"", pattern),
                  likely.empty() ? "`rowdiff inspect` lists the tables"
                                 : fmt::format("did you mean \"{}\"?", likely));
    }
  }
  if (std::ranges::none_of(pairs, &TablePair::chosen)) {
    throw Error("there is no table to compare",
                pairs.empty() ? "neither side has any; are they the right ones?"
                              : "--exclude-tables leaves none; views count only where --tables names them");
  }
  std::ranges::sort(pairs, {},
                    [](const TablePair& pair) { return std::pair(ascii_lower(pair.name), pair.name); });
  return pairs;
}

}  // namespace rowdiff
