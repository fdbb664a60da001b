#include "cases/case_files.h"

#include <toml++/toml.h>

#include <filesystem>
#include <iomanip>
#include <set>
#include <sstream>
#include <stdexcept>

#include "support/process.h"

namespace rowdiff::test {
namespace {

// Hands out each field of a table once, so that what is left over is a misspelling.
class Fields {
 public:
  Fields(std::string place, toml::table table) : place_(std::move(place)), table_(std::move(table)) {}

  const std::string& place() const { return place_; }

  template <typename Value>
  std::optional<Value> take(std::string_view name) {
    const toml::node* node = table_.get(name);
    if (node == nullptr) {
      return std::nullopt;
    }
    const auto* typed = node->as<Value>();
    if (typed == nullptr) {
      fail(std::string(name) + " has the wrong type");
    }
    Value value(*typed);
    table_.erase(name);
    return value;
  }

  template <typename Value>
  Value need(std::string_view name) {
    if (!table_.contains(name)) {
      fail(std::string(name) + " is missing");
    }
    return *take<Value>(name);
  }

  std::string text(std::string_view name) { return take<std::string>(name).value_or(""); }
  toml::table table(std::string_view name) { return take<toml::table>(name).value_or(toml::table{}); }

  Words list(std::string_view name) {
    Words items;
    for (const toml::node& item : take<toml::array>(name).value_or(toml::array{})) {
      items.push_back(item.value<std::string>().value());
    }
    return items;
  }

  // Split at spaces, except in a word that begins and ends with a single quote.
  Words words(std::string_view name) {
    std::istringstream line(text(name));
    Words words;
    for (std::string word; line >> std::quoted(word, '\'');) {
      words.push_back(word);
    }
    return words;
  }

  std::map<Engine, std::string> scripts() {
    std::map<Engine, std::string> scripts;
    if (const auto portable = take<std::string>("sql")) {
      for (const Engine engine : kDialectEngines) {
        scripts[engine] = *portable;
      }
    }
    for (const Engine engine : {Engine::sqlite, Engine::postgresql, Engine::mariadb, Engine::virtuoso}) {
      if (const auto own = take<std::string>(name_of(engine))) {
        scripts[engine] = *own;
      }
    }
    return scripts;
  }

  void finish() const {
    if (!table_.empty()) {
      fail("there is no field " + std::string(table_.begin()->first));
    }
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw std::runtime_error(place_ + ": " + problem);
  }

 private:
  std::string place_;
  toml::table table_;
};

CaseSide parse_side(Fields& owner, std::string_view name) {
  Fields fields(owner.place(), owner.need<toml::table>(name));
  CaseSide side{.csv = fields.take<std::string>("csv"),
                .filter = fields.text("filter"),
                .sql = fields.scripts(),
                .options = fields.words("options")};
  fields.finish();
  if (!side.csv && side.sql.empty()) {
    fields.fail("a side needs csv or SQL");
  }
  return side;
}

ComparisonCase parse_comparison(Fields fields) {
  ComparisonCase parsed{.name = fields.place(),
                        .a = parse_side(fields, "a"),
                        .b = parse_side(fields, "b"),
                        .options = fields.words("options"),
                        .not_in = fields.list("not_in"),
                        .differences = fields.list("differences"),
                        .messages = fields.list("messages")};
  parsed.status =
      static_cast<int>(fields.take<std::int64_t>("status").value_or(parsed.differences.empty() ? 0 : 1));
  if (parsed.status != 2) {
    parsed.equal = fields.need<std::int64_t>("equal");
  }
  std::ostringstream summary;
  summary << toml::json_formatter(fields.table("summary"));
  parsed.summary = summary.str();
  fields.finish();
  return parsed;
}

CommandCase parse_command(Fields fields) {
  CommandCase parsed{.name = fields.place(),
                     .sql = fields.scripts(),
                     .script = fields.need<std::string>("script"),
                     .output = fields.need<std::string>("output"),
                     .messages = fields.list("messages"),
                     .no_messages = fields.list("no_messages")};
  fields.finish();
  return parsed;
}

RepairCase parse_repair(Fields fields) {
  RepairCase parsed{.name = fields.place(),
                    .a = parse_side(fields, "a"),
                    .b = parse_side(fields, "b"),
                    .options = fields.words("options"),
                    .refusal = fields.text("refusal"),
                    .holds = fields.list("holds"),
                    .before = fields.text("before"),
                    .query = fields.text("query"),
                    .result = fields.text("result")};
  fields.finish();
  return parsed;
}

template <typename Case>
std::vector<Case> load(const std::string& folder, Case (*parse)(Fields)) {
  using std::filesystem::directory_iterator;
  const std::set<std::filesystem::path> paths(directory_iterator(source_path("testdata/cases/" + folder)),
                                              {});
  std::vector<Case> cases;
  for (const std::filesystem::path& path : paths) {
    if (path.extension() != ".toml") {
      continue;
    }
    for (const auto& [name, node] : toml::parse_file(path.string())) {
      cases.push_back(
          parse({path.stem().string() + "/" + std::string(name), node.template ref<toml::table>()}));
    }
  }
  return cases;
}

}  // namespace

std::vector<ComparisonCase> load_comparisons() { return load("comparisons", parse_comparison); }

std::vector<CommandCase> load_commands() { return load("commands", parse_command); }

std::vector<RepairCase> load_repairs() { return load("repairs", parse_repair); }

}  // namespace rowdiff::test
