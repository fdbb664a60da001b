#include "compare/open_side.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "base/words.h"
#include "sort/dump_source.h"
#include "text/text_source.h"

namespace rowdiff {
namespace {

void open_database(OpenSide& side, const ResourceOptions& resources, Observer& observer) {
  const SideOptions& options = side.options;
  side.form = SourceForm::database;
  ConnectSettings settings{
      .source = options.source, .password = options.password, .odbc_only = resources.odbc};
  settings.max_connections = resources.threads.value_or(settings.max_connections);
  side.database = Database::connect(settings, observer);
  if (!options.query.empty()) {
    side.source = side.database->open_query(options.query, options.where);
  } else if (!options.table.empty()) {
    side = open_table_of(side, side.database->find_table(options.table, options.schema));
  }
}

// The names that the key may have in a header: its own, and those that --map gives it.
std::vector<std::string> key_names(const ColumnOptions& columns) {
  std::vector<std::string> names = columns.key;
  for (const std::string& key : columns.key) {
    for (const std::string& entry : columns.map) {
      if (entry.starts_with(key + '=')) {
        names.push_back(entry.substr(key.size() + 1));
      }
    }
  }
  std::erase_if(names, [](const std::string& name) { return name.find('*') != std::string::npos; });
  return names;
}

}  // namespace

OpenSide open_side(const Options& options, Side side, Observer& observer, const std::stop_token& stop) {
  OpenSide open{.options = options_of(options, side)};
  if (names_database(open.options.source)) {
    open_database(open, options.resources, observer);
    return open;
  }
  auto input = std::make_unique<Input>(open.options.source);
  if (is_dump(*input, stop)) {
    open.form = SourceForm::dump;
    open.source = std::make_unique<DumpSource>(std::move(input), stop);
  } else {
    open.source = open_text(std::move(input), open.options.text, key_names(options.columns), observer, stop);
  }
  return open;
}

OpenSide open_only_side(const Options& options, Observer& observer) {
  OpenSide side = open_side(options, Side::a, observer, {});
  check_applicable(options, std::array{side.form});
  return side;
}

std::array<OpenSide, 2> open_sides(const Options& options, Observer& observer) {
  if (options.a.source == "-" && options.b.source == "-") {
    throw Error("standard input can be only one of the sides", "give the other as <(command) or as a file");
  }
  std::array<OpenSide, 2> sides;
  std::array<std::optional<Error>, 2> failures;
  std::stop_source stop;
  run_parallel(2, {}, [&](unsigned index) {
    const auto side = static_cast<Side>(index);
    try {
      sides.at(index) = open_side(options, side, observer, stop.get_token());
    } catch (const Error& error) {
      failures.at(index) = on_side(side, error);
      stop.request_stop();
    } catch (const Cancelled&) {
      // The other side failed.
      return;
    }
  });
  for (const std::optional<Error>& failure : failures) {
    if (failure) {
      throw Error(*failure);
    }
  }
  check_applicable(options, std::array{sides[0].form, sides[1].form});
  return sides;
}

OpenSide open_table_of(const OpenSide& database, const TableEntry& table) {
  return {.options = database.options,
          .form = SourceForm::database,
          .database = database.database,
          .table = table,
          .source = database.database->open_table(table, database.options.where)};
}

void throw_no_table(const OpenSide& side) {
  std::vector<std::string> names;
  for (const TableEntry& table : side.database->tables(side.options.schema)) {
    names.push_back(table.name);
  }
  throw Error(fmt::format("{}: no table was named", side.database->name()),
              names.empty() ? "the database has none; is it the right one?"
                            : fmt::format("add --query, or --table with one of {}", listed(names)));
}

}  // namespace rowdiff
