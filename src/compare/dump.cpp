#include "compare/dump.h"

#include <fmt/core.h>

#include <ctime>

#include "base/output_folder.h"
#include "base/words.h"
#include "compare/conduct.h"
#include "compare/ordered_reading.h"
#include "compare/pair_columns.h"
#include "compare/whole_database.h"
#include "row/rule_options.h"
#include "sort/dump_source.h"
#include "sort/dump_writer.h"

namespace rowdiff {
namespace {

DumpHeader header_for(const OpenSide& side, const Pairing& pairing) {
  // A row may have values in the columns that are left out.
  const bool whole_rows = pairing.columns.size() == side.source->schema().columns.size();
  if (side.form == SourceForm::dump) {
    DumpHeader header = dynamic_cast<const DumpSource&>(*side.source).header();
    header.null_rows_are_filler = header.null_rows_are_filler && whole_rows;
    header.schema = {};
    return header;
  }
  const TextOptions& text = side.options.text;
  const bool blanks_are_null =
      side.form == SourceForm::text && !text.escaped && text.null.value_or("").empty();
  const SourceTraits& traits = side.source->traits();
  return {.origin = traits.name,
          .table_schema = side.table ? side.table->schema : "",
          .table = side.table ? side.table->name : "",
          .filter = side.options.where,
          .created = std::time(nullptr),
          .quotes_everything = traits.quotes_everything,
          .empty_is_null = traits.empty_is_null,
          .header_looks_like_data = traits.header_looks_like_data,
          .null_rows_are_filler =
              blanks_are_null && whole_rows && pairing.whole_row_key && pairing.columns.size() > 1};
}

// The order is the one in which the source would be compared with itself, under no rules.
Pairing pair_with_itself(const Source& source, const ColumnOptions& columns) {
  Pairing pairing = pair_columns(source.schema(), source.schema(), columns, true).pairing;
  const SpellingOptions plain;
  const SideRules side{.spelling = plain, .traits = source.traits()};
  assign_rules(pairing, {}, side, side);
  return pairing;
}

DumpTotals dump_database(const OpenSide& database, const Options& options, const Resources& resources,
                         Observer& observer) {
  const std::string& path = options.output.files.front();
  if (path == "-" || ascii_lower(path).ends_with(".rdump")) {
    throw_no_table(database);
  }
  const std::vector<NamedTable> tables = chosen_tables(database, options);
  if (tables.empty()) {
    throw Error(fmt::format("{}: no table to dump", database.database->name()),
                "`rowdiff inspect` lists the tables that are there");
  }
  OutputFolder folder(path);
  FileNamer namer;
  DumpTotals totals{.tables = tables.size()};
  for (const NamedTable& table : tables) {
    totals.rows += dump_side(open_table_of(database, table.table), options,
                             folder.stage(namer.stem_for(table.name) + ".rdump"), resources, observer);
  }
  folder.commit({});
  return totals;
}

}  // namespace

DumpTotals dump(const Options& options, Observer& observer, const std::stop_token& stop) {
  const std::string& path = options.output.files.front();
  check_not_input(options, path);
  DumpTotals totals;
  in_time(options.resources, stop, [&](const Resources& resources) {
    const OpenSide side = open_only_side(options, observer, resources.stop);
    totals = side.source ? DumpTotals{.rows = dump_side(side, options, path, resources, observer)}
                         : dump_database(side, options, resources, observer);
  });
  return totals;
}

std::uint64_t dump_side(const OpenSide& side, const Options& options, const std::string& path,
                        const Resources& resources, Observer& observer) {
  const Pairing pairing = pair_with_itself(*side.source, options.columns);
  if (pairing.whole_row_key) {
    observer.notice(
        fmt::format("{}: no key is known, so the dump is sorted by whole rows; name one with --key",
                    side.source->traits().name));
  }
  // A reader knows a stream that broke off by its missing end, so a pipe is written as the rows come.
  std::optional<File> stream;
  std::optional<AtomicFile> file;
  if (path == "-" || !AtomicFile::can_replace(path)) {
    stream = path == "-" ? File::standard_output() : File::open_for_writing(path);
  } else {
    file.emplace(path);
  }

  OrderedReading reading(
      std::array{side.source.get()}, pairing,
      {.sort = options.resources.sort, .sorted = options.resources.sorted, .can_start_again = !stream},
      resources, observer);
  std::optional<DumpWriter> writer;
  reading.run([&](std::span<RowStream* const> streams, const std::stop_source& stop) {
    if (writer) {
      file.emplace(path);
    }
    writer.emplace(stream ? static_cast<ByteSink&>(*stream) : *file, reading.rows_of(Side::a),
                   header_for(side, pairing));
    writer->add(*streams.front(), resources.threads, stop);
  });
  const std::uint64_t rows = writer->close();
  if (file) {
    file->commit();
  }
  return rows;
}

}  // namespace rowdiff
