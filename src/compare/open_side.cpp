#include "compare/open_side.h"

#include <fmt/core.h>

#include "base/deadline.h"
#include "base/parallel.h"
#include "base/words.h"
#include "db/interrupt.h"
#include "sort/dump_source.h"
#include "text/text_source.h"

namespace rowdiff {
namespace {

OpenSide open_database(const SideOptions& options, std::shared_ptr<Database> database) {
  OpenSide side{.options = options, .form = SourceForm::database, .database = std::move(database)};
  if (!options.query.empty()) {
    side.source = side.database->open_query(options.query, options.where);
  } else if (!options.table.empty()) {
    return open_table_of(side, side.database->find_table(options.table, options.schema));
  }
  return side;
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

void open_file(OpenSide& side, const Options& options, Observer& observer, const std::stop_token& stop) {
  auto input = std::make_unique<Input>(side.options.source);
  if (is_dump(*input, stop)) {
    side.form = SourceForm::dump;
    side.source = std::make_unique<DumpSource>(std::move(input), stop);
  } else {
    side.source = open_text(std::move(input), side.options.text, key_names(options.columns), observer, stop);
  }
}

// A file is given up on `stop`, a database only on the stop from `outside`.
OpenSide open_side(const Options& options, Side side, Observer& observer, const std::stop_token& stop,
                   const std::stop_token& outside, const std::shared_ptr<Database>& connected) {
  OpenSide open{.options = options_of(options, side)};
  if (names_database(open.options.source)) {
    const ConnectSettings settings = connect_settings(open.options, options.resources);
    return open_database(open.options,
                         connected ? connected : db::connect_until(outside, settings, observer));
  }
  open_file(open, options, observer, stop);
  return open;
}

}  // namespace

ConnectSettings connect_settings(const SideOptions& side, const ResourceOptions& resources) {
  ConnectSettings settings{.source = side.source, .password = side.password, .odbc_only = resources.odbc};
  settings.max_connections = resources.threads.value_or(settings.max_connections);
  return settings;
}

OpenSide open_only_side(const Options& options, Observer& observer, const std::stop_token& stop) {
  OpenSide side = open_side(options, Side::a, observer, stop, stop, nullptr);
  check_applicable(options, std::array{side.form});
  return side;
}

std::array<OpenSide, 2> open_sides(const Options& options, Observer& observer, const std::stop_token& stop,
                                   const Databases& connected) {
  if (options.a.source == "-" && options.b.source == "-") {
    throw Error("standard input can be only one of the sides", "give the other as <(command) or as a file");
  }
  if (options.keys_from == "-" && (options.a.source == "-" || options.b.source == "-")) {
    throw Error("standard input cannot be both a side and --keys-from", "give one of them as a file");
  }
  std::array<OpenSide, 2> sides;
  std::array<std::optional<Error>, 2> failures;
  const LinkedStop linked(stop);
  std::stop_source either = linked.source();
  run_parallel(2, {}, [&](unsigned index) {
    const auto side = static_cast<Side>(index);
    try {
      sides.at(index) = open_side(options, side, observer, either.get_token(), stop, connected.at(index));
    } catch (const Error& error) {
      failures.at(index) = on_side(side, error);
      either.request_stop();
    } catch (const Cancelled&) {
      // The other side failed, or the stop came from outside.
      return;
    }
  });
  throw_if_cancelled(stop);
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

void open_again(OpenSide& side, const Options& options, Observer& observer, const std::stop_token& stop) {
  if (side.form != SourceForm::database) {
    open_file(side, options, observer, stop);
  } else {
    side = side.table ? open_table_of(side, *side.table) : open_database(side.options, side.database);
  }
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
