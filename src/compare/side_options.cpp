#include "compare/side_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/environment.h"
#include "base/input.h"
#include "base/input_files.h"
#include "db/database.h"
#include "row/unicode.h"

namespace rowdiff {
namespace {

struct FormBound {
  std::string_view option;
  SourceForm form;
  bool (*given)(const SideOptions&);
};

constexpr std::array<FormBound, 10> kFormBound{{
    {"table", SourceForm::database, [](const SideOptions& side) { return !side.table.empty(); }},
    {"query", SourceForm::database, [](const SideOptions& side) { return !side.query.empty(); }},
    {"where", SourceForm::database, [](const SideOptions& side) { return !side.where.empty(); }},
    {"schema", SourceForm::database, [](const SideOptions& side) { return !side.schema.empty(); }},
    {"delimiter", SourceForm::text, [](const SideOptions& side) { return side.text.delimiter.has_value(); }},
    {"skip", SourceForm::text, [](const SideOptions& side) { return side.text.skip.has_value(); }},
    {"no-header", SourceForm::text, [](const SideOptions& side) { return side.text.no_header; }},
    {"escaped", SourceForm::text, [](const SideOptions& side) { return side.text.escaped; }},
    {"null", SourceForm::text, [](const SideOptions& side) { return side.text.null.has_value(); }},
    {"encoding", SourceForm::text, [](const SideOptions& side) { return !side.text.encoding.empty(); }},
}};

template <class Value>
void inherit(Value& own, const Value& shared) {
  if (own == Value()) {
    own = shared;
  }
}

}  // namespace

std::string read_written_file(const std::string& path) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  Input input(path);
  const std::string_view text = input.peek(kMostBytes + 1, {});
  if (text.size() > kMostBytes) {
    throw Error(fmt::format("{}: is larger than the limit of {} MiB for jobs and SQL", input.name(),
                            kMostBytes >> 20),
                "check that it is the right file");
  }
  return std::string(text);
}

void read_if_file(std::string& sql) {
  if (!sql.starts_with('@')) {
    return;
  }
  const std::string path = sql.substr(1);
  sql = without_byte_order_mark(read_written_file(path));
  if (sql.find_first_not_of(" \t\r\n") == std::string::npos) {
    throw Error(fmt::format("{}: is empty", path), "it should hold SQL");
  }
}

SideOptions options_of(const Options& options, Side side) {
  SideOptions own = side == Side::a ? options.a : options.b;
  const SideOptions& both = options.both;
  if (own.table.empty() && own.query.empty()) {
    own.table = both.table;
    own.query = both.query;
  }
  if (!own.table.empty() && !own.query.empty()) {
    throw Error("--table and --query both say what to read",
                "give one of them; --table-a and --query-b go together");
  }
  inherit(own.where, both.where);
  inherit(own.schema, both.schema);
  inherit(own.password, both.password);
  inherit(own.password, environment(side == Side::a ? "ROWDIFF_PASSWORD_A" : "ROWDIFF_PASSWORD_B"));
  inherit(own.password, environment("ROWDIFF_PASSWORD"));
  inherit(own.text.delimiter, both.text.delimiter);
  inherit(own.text.skip, both.text.skip);
  inherit(own.text.no_header, both.text.no_header);
  inherit(own.text.escaped, both.text.escaped);
  inherit(own.text.null, both.text.null);
  inherit(own.text.encoding, both.text.encoding);
  inherit(own.spelling.date_format, both.spelling.date_format);
  inherit(own.spelling.decimal_comma, both.spelling.decimal_comma);
  // Later entries win.
  own.spelling.time_zone.insert(own.spelling.time_zone.begin(), both.spelling.time_zone.begin(),
                                both.spelling.time_zone.end());
  read_if_file(own.query);
  read_if_file(own.where);
  return own;
}

void check_applicable(const Options& options, std::span<const SourceForm> forms) {
  // Filtering one side only would make every other row a difference.
  if (!options.both.where.empty() && std::ranges::count(forms, SourceForm::database) != std::ssize(forms)) {
    throw Error("--where is SQL, and cannot filter a file or a dump",
                "to filter the database alone, use --where-a or --where-b");
  }
  // A command with one source takes the options of a comparison, and passes over the other side's.
  if (forms.size() == 1) {
    return;
  }
  for (const FormBound& bound : kFormBound) {
    const char* const needed = bound.form == SourceForm::database ? "a database" : "a delimited file";
    if (bound.given(options.both) && std::ranges::find(forms, bound.form) == forms.end()) {
      throw Error(fmt::format("--{} applies to {}, and neither side is one", bound.option, needed));
    }
    for (std::size_t side = 0; side < forms.size(); ++side) {
      if (bound.given(side == 0 ? options.a : options.b) && forms[side] != bound.form) {
        throw Error(fmt::format("--{}-{} applies to {}, and side {} is none", bound.option, "ab"[side],
                                needed, "AB"[side]));
      }
    }
  }
}

void check_not_input(const Options& options, const std::string& output) {
  std::vector<std::string> inputs = options.shard.operands;
  inputs.insert(inputs.end(), {options.job.file, options.keys_from});
  for (const SideOptions* side : {&options.both, &options.a, &options.b}) {
    const std::vector<std::string> files =
        names_database(side->source) ? database_files(side->source) : std::vector{side->source};
    inputs.insert(inputs.end(), files.begin(), files.end());
    for (const std::string& sql : {side->query, side->where}) {
      if (sql.starts_with('@')) {
        inputs.push_back(sql.substr(1));
      }
    }
  }
  check_not_among(inputs, output);
}

void check_not_among(const std::vector<std::string>& inputs, const std::string& output) {
  InputFiles(inputs).refuse_as_output(output);
}

Error on_side(Side side, const Error& error) {
  return Error(fmt::format("side {}: {}", side == Side::a ? 'A' : 'B', error.what()), error.hint());
}

}  // namespace rowdiff
