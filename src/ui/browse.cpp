#include "ui/browse.h"

#include <filesystem>
#include <set>

#include "base/file.h"
#include "base/words.h"
#include "compare/pair_columns.h"
#include "db/interrupt.h"
#include "db/table_lookup.h"
#include "job/tables.h"
#include "ui/json.h"
#include "ui/request.h"

namespace rowdiff::ui {
namespace {

namespace fs = std::filesystem;

bool is_folder(const fs::path& path) {
  std::error_code unreachable;
  return fs::is_directory(path, unreachable);
}

std::shared_ptr<Database> connect(const Options& options, Side side, Observer& observer,
                                  const std::stop_token& stop) {
  return db::connect_until(stop, connect_settings(options_of(options, side), options.resources), observer);
}

// What a server's message comes to, where it is a common one.
std::string_view in_plain_words(const Error& failure) {
  constexpr auto kMeanings = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"*no password supplied*", "The server asks for a password."},
      {"*access denied*to database*", "This user may not open that database, or it does not exist."},
      {"*password authentication failed*", "The server refused the user name or the password."},
      {"*sqlstate 28*", "The server refused the user name or the password."},
      {"*database*does not exist*", "The server has no database of that name."},
      {"*unknown database*", "The server has no database of that name."},
      {"*could not translate host*", "No machine has that host name."},
      {"*unknown*server host*", "No machine has that host name."},
      {"*connection refused*", "No server answers at that host and port."},
      {"*can't connect*", "No server answers at that host and port."},
      {"*timeout expired*", "The server did not answer in time. A firewall may be in the way."},
      {"*no odbc driver*", "The driver for this engine is not installed."},
      {"*no such file*", "There is no such file."},
      {"*permission denied*", "You are not allowed to read this."},
  });
  const std::string message = ascii_lower(failure.what());
  const auto* const known = std::ranges::find_if(
      kMeanings, [&](const auto& meaning) { return matches_pattern(meaning.first, message); });
  return known == kMeanings.end() ? "" : known->second;
}

JsonObject look_at(const Options& options, Side side, const std::stop_token& stop) {
  const std::string& source = (side == Side::a ? options.a : options.b).source;
  const auto found = [](std::string_view kind, const std::string& words) {
    return JsonObject().text("kind", kind).text("words", words);
  };
  if (names_database(source)) {
    Observer deaf;
    const std::vector<TableEntry> tables = connect(options, side, deaf, stop)->tables("");
    std::set<std::string> schemas;
    for (const TableEntry& table : tables) {
      schemas.insert(table.schema);
    }
    schemas.erase("");
    return found("database", fmt::format("Connected. It has {}.", counted(tables.size(), "table")))
        .raw("schemas", json_array(schemas, json_string));
  }
  if (is_folder(source)) {
    return found("folder", "This is a folder. Each file in it counts as a table.");
  }
  return found("file",
               fmt::format("Found. It has {}.", counted(File::open(source).status().st_size, "byte")));
}

// A file against a database.
std::vector<TablePair> pairs_with_file(const Options& options, const Databases& databases) {
  const std::size_t many = databases[0] ? 0 : 1;
  if (!databases.at(many)) {
    throw Error("a file cannot be compared with a folder", "choose one of the folder's files");
  }
  const std::string file = fs::path((many == 0 ? options.b : options.a).source).filename();
  std::vector<TablePair> pairs;
  std::vector<std::string> names;
  for (const TableEntry& table : databases.at(many)->tables((many == 0 ? options.a : options.b).schema)) {
    pairs.emplace_back().sides.at(many) = Member{.table = table};
    names.push_back(table.name);
  }
  Partners partners;
  pair_names(std::array{file.substr(0, file.find('.'))}, names, false, partners);
  const Member alone{.table = {.name = file}};
  (partners[0] ? pairs[*partners[0]] : pairs.emplace_back()).sides.at(1 - many) = alone;
  return pairs;
}

std::string member_as_json(const std::optional<Member>& member) {
  if (!member) {
    return "null";
  }
  JsonObject object;
  object.text("name", db::display_name(member->table)).text_if_any("path", member->path);
  if (const auto rows = member->table.estimated_rows) {
    object.count("rows", *rows);
  }
  return object.flag("view", member->table.view).json();
}

}  // namespace

std::string list_folder(const std::string& path, const std::string& search) {
  constexpr std::size_t kMostEntries = 500;
  fs::path folder = fs::absolute(path.empty() ? "." : with_home(path)).lexically_normal();
  while (folder.has_relative_path() && (!folder.has_filename() || !is_folder(folder))) {
    folder = folder.parent_path();
  }
  std::error_code failure;
  const fs::directory_iterator entries(folder, failure);
  if (failure) {
    throw Error(fmt::format("{}: cannot open: {}", folder.string(), failure.message()));
  }
  std::set<std::pair<bool, std::string>> first;  // folders before files
  std::size_t all = 0;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && ascii_lower(name).find(ascii_lower(search)) != std::string::npos) {
      first.emplace(!entry.is_directory(failure), name);
      if (++all > kMostEntries) {
        first.erase(std::prev(first.end()));
      }
    }
  }
  const auto as_json = [&](const auto& entry) {
    return JsonObject()
        .text("name", entry.second)
        .text("path", (folder / entry.second).string())
        .flag("file", entry.first)
        .json();
  };
  return JsonObject()
      .text("path", folder.string())
      .text("parent", folder.parent_path().string())
      .raw("entries", json_array(first, as_json))
      .count("more", all - first.size())
      .json();
}

std::string test_source(const Options& options, Side side, const std::stop_token& stop) {
  try {
    return look_at(options, side, stop).json();
  } catch (const Error& failure) {
    const std::string_view meaning = in_plain_words(failure);
    // That hint is for the command line; the page has a field.
    const bool helps = failure.hint().find("ROWDIFF_PASSWORD") == std::string::npos || meaning.empty();
    return JsonObject()
        .text("words", meaning.empty() ? "This source cannot be opened." : meaning)
        .text("detail", failure.what())
        .text("hint", helps ? failure.hint() : "")
        .json();
  }
}

std::string list_tables(const Options& options, const std::stop_token& stop) {
  Observer deaf;
  Databases databases;
  for (const Side side : {Side::a, Side::b}) {
    try {
      if (names_database((side == Side::a ? options.a : options.b).source)) {
        databases.at(static_cast<std::size_t>(side)) = connect(options, side, deaf, stop);
      }
    } catch (const Error& failure) {
      throw on_side(side, failure);
    }
  }
  Options with_views = options;
  with_views.tables = {"*"};
  const std::vector<TablePair> pairs = compares_all_tables(options) ? pair_tables(with_views, databases, deaf)
                                                                    : pairs_with_file(options, databases);
  return json_array(pairs, [](const TablePair& pair) { return json_array(pair.sides, member_as_json); });
}

}  // namespace rowdiff::ui
