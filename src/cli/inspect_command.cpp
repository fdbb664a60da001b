#include <fmt/chrono.h>

#include <algorithm>

#include "base/words.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compare/cat.h"
#include "compare/conduct.h"
#include "compare/open_side.h"
#include "db/table_lookup.h"
#include "report/glyph.h"
#include "sort/dump_source.h"

namespace rowdiff {
namespace {

using Lines = std::vector<std::vector<std::string>>;

std::string aligned(const Lines& lines) {
  std::vector<std::size_t> widths(lines.front().size());
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(line[i]));
    }
  }
  std::string text;
  for (const auto& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      text += printable(line[i]) + std::string(widths[i] + 2 - display_width(line[i]), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string describe_tables(const OpenSide& side) {
  Lines lines{{"name", "kind", "estimated rows"}};
  for (const TableEntry& table : side.database->tables(side.options.schema)) {
    lines.push_back({db::display_name(table), table.view ? "view" : "table",
                     table.estimated_rows ? grouped(*table.estimated_rows) : ""});
  }
  return aligned(lines);
}

std::string describe_source(const OpenSide& side, const Resources& resources) {
  const Schema& schema = side.source->schema();
  std::vector<std::string> key;
  key.reserve(schema.key.size());
  for (const std::size_t column : schema.key) {
    key.push_back(schema.columns[column].name);
  }
  Lines facts{{"source", side.source->traits().name}};
  if (side.form == SourceForm::dump) {
    const DumpHeader& header = dynamic_cast<const DumpSource&>(*side.source).header();
    facts.push_back({"origin", header.origin + (header.filter.empty() ? "" : " where " + header.filter)});
    facts.push_back({"dumped", fmt::format("{:%F %T} UTC", fmt::gmtime(header.created))});
    facts.push_back({"rows", grouped(count_rows(*side.source, resources))});
    facts.push_back({"checksums", "all verified"});
  }
  facts.push_back({"key", key.empty() ? "none" : fmt::format("{}", fmt::join(key, ", "))});

  Lines columns{{"column", "read as", "declared"}};
  for (const Column& column : schema.columns) {
    columns.push_back({column.name, std::string(name_of(column.kind)), column.declared});
  }
  return aligned(facts) + '\n' + aligned(columns);
}

}  // namespace

int run_inspect(Options& options) {
  const DeferredSignals signals;
  std::string text;
  in_time(options.resources, signals.stop(), [&](const Resources& resources) {
    Terminal terminal(options);
    const OpenSide side = open_only_side(options, terminal, resources.stop);
    text = side.source ? describe_source(side, resources) : describe_tables(side);
  });
  File::standard_output().write(text);
  return kExitEqual;
}

}  // namespace rowdiff
