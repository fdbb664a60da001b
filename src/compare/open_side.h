#pragma once

#include <array>
#include <memory>

#include "compare/side_options.h"
#include "db/database.h"

namespace rowdiff {

// A side that is ready to be read.
struct OpenSide {
  SideOptions options;
  SourceForm form = SourceForm::text;
  std::shared_ptr<Database> database;
  std::optional<TableEntry> table;
  std::unique_ptr<Source> source;  // null for a database of which no table or query was named

  // What is read, for people.
  std::string description() const {
    return source->traits().name + (options.where.empty() ? "" : " where " + options.where);
  }
};

// By side; null where there is none.
using Databases = std::array<std::shared_ptr<Database>, 2>;

ConnectSettings connect_settings(const SideOptions& side, const ResourceOptions& resources);

// Opens `options.a` alone, for the commands that have one source.
OpenSide open_only_side(const Options& options, Observer& observer, const std::stop_token& stop = {});

// Opens both at once, since one program may be writing two pipes. A side that is `connected` is read
// over that connection.
std::array<OpenSide, 2> open_sides(const Options& options, Observer& observer,
                                   const std::stop_token& stop = {}, const Databases& connected = {});

// A table of a database that is open already. Its earlier source has to be gone.
OpenSide open_table_of(const OpenSide& database, const TableEntry& table);

// Gives a side whose source is gone a new one: the file as it is now, or a new snapshot.
void open_again(OpenSide& side, const Options& options, Observer& observer, const std::stop_token& stop);

// Throws the Error for a side that needs a table or a query.
[[noreturn]] void throw_no_table(const OpenSide& side);

}  // namespace rowdiff
