#include <fmt/core.h>

#include <map>

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "db/dialects/dialects.h"

namespace rowdiff::db {
namespace {

// The ODBC driver rounds reals, cuts text at a NUL and confuses blobs with text, so each value comes as text:
// an integer's digits, r and a real, b and a blob in hex, t and text, or JSON for text that holds a NUL.
std::string tagged(const std::string& value) {
  return fmt::format(
      "CASE typeof({0}) WHEN 'text' THEN CASE WHEN instr({0}, char(0)) THEN json_quote({0}) ELSE 't' || {0} "
      "END WHEN 'real' THEN 'r' || printf('%!.20e', {0}) WHEN 'blob' THEN 'b' || hex({0}) ELSE {0} END",
      value);
}

class Sqlite final : public Dialect {
 public:
  explicit Sqlite(Connection& connection) : Dialect(connection) {
    connection.execute("PRAGMA query_only = 1");
  }

  Syntax syntax() const override { return {.engine = Engine::sqlite}; }
  Lexicon lexicon() const override { return {.brackets = true}; }

  std::vector<CatalogEntry> catalog(const std::string& schema) override {
    std::vector<CatalogEntry> entries;
    for (const auto& [name, listed] : listing()) {
      entries.push_back(entry_for(schema, name, listed));
    }
    return entries;
  }

  std::vector<CatalogEntry> entries_named(const std::string& schema, const std::string& name) override {
    const Listing& all = listing();
    const auto found = all.find(name);
    return found == all.end() ? std::vector<CatalogEntry>()
                              : std::vector{entry_for(schema, name, found->second)};
  }

  Relation describe_table(const TableEntry& table) override {
    const std::string name = enclosed(table.name, '\'');
    Relation relation{.from = quote(table.name)};
    for (const TextRow& row : connection().execute(fmt::format(
             "SELECT name, type, [notnull] FROM pragma_table_xinfo({}) WHERE hidden <> 1", name))) {
      SqlColumn& column =
          relation.columns.emplace_back(sql_column(row[0], relation.from + "." + quote(row[0])));
      column.column.declared = row[1];
      column.nullable = row[2] == "0";
      column.index_order = ascii_lower(row[1]).find("int") != std::string::npos;
    }
    std::vector<IndexPart> parts;
    for (const TextRow& row : connection().execute(fmt::format(
             "SELECT '', name, 1, pk FROM pragma_table_xinfo({0}) WHERE pk UNION ALL "
             "SELECT i.name, c.name, 0, c.seqno FROM pragma_index_list({0}) i, pragma_index_info(i.name) c "
             "WHERE i.[unique] AND NOT i.partial ORDER BY 1, 4",
             name))) {
      parts.push_back({.index = row[0], .column = row[1], .primary = row[2] == "1"});
    }
    assign_keys(relation, parts);
    if (!table.view) {
      relation.estimated_rows = span_of_row_ids(table);
    }
    return relation;
  }

  Relation describe_query(const std::string& query) override {
    const std::vector<ResultColumn> results = connection().describe(query);
    const std::vector<std::string> names = aliases(results);
    // The OFFSET keeps SQLite from computing a column again for each mention of it.
    Relation relation{.from = fmt::format(
                          "(WITH rowdiff_query({}) AS ({}) SELECT * FROM rowdiff_query LIMIT -1 OFFSET 0) q",
                          joined(names, ", "), query)};
    for (std::size_t i = 0; i < results.size(); ++i) {
      relation.columns.push_back(sql_column(results[i].name, "q." + names[i]));
    }
    return relation;
  }

  void allow_writes() override { connection().execute("PRAGMA query_only = 0"); }

  // As SQL, since the ODBC driver holds whole results once autocommit is off. The first read takes the
  // snapshot.
  void begin() override {
    connection().execute("BEGIN");
    connection().execute("SELECT 1 FROM sqlite_master LIMIT 1");
  }

 private:
  struct Listed {
    std::string type;
    bool has_row_ids = false;
  };
  using Listing = std::map<std::string, Listed>;

  // SQLite walks its whole schema even for one name, so the list is kept until that changes.
  const Listing& listing() {
    std::string version = connection().execute("PRAGMA schema_version").at(0).at(0);
    if (version != listed_version_) {
      listing_.clear();
      for (const TextRow& row :
           connection().execute("SELECT name, type, wr FROM pragma_table_list WHERE schema = 'main'")) {
        listing_[row[0]] = {.type = row[1], .has_row_ids = row[1] == "table" && row[2] == "0"};
      }
      listed_version_ = std::move(version);
    }
    return listing_;
  }

  static CatalogEntry entry_for(const std::string& schema, const std::string& name, const Listed& listed) {
    return {.table = {.schema = schema.empty() ? "" : "main", .name = name, .view = listed.type == "view"},
            .unqualified = true,
            .internal = name.starts_with("sqlite_") || listed.type == "shadow"};
  }

  SqlColumn sql_column(const std::string& name, const std::string& reference) const {
    const bool odbc = connection().odbc() != nullptr;
    return {.column = {.name = name, .kind = Kind::dynamic},
            .reference = reference,
            .value = odbc ? tagged(reference) : reference,
            .wire = odbc ? Wire::tagged : Wire::plain,
            .order = reference + " COLLATE BINARY"};
  }

  // Counting would read the whole table.
  std::optional<std::uint64_t> span_of_row_ids(const TableEntry& table) {
    const Listing& all = listing();
    if (const auto found = all.find(table.name); found == all.end() || !found->second.has_row_ids) {
      return std::nullopt;
    }
    const std::string span = fmt::format(
        "SELECT (SELECT max(_rowid_) FROM {0}) - (SELECT min(_rowid_) FROM {0}) + 1", quote(table.name));
    return count_in(connection().execute(span).at(0)[0]);
  }

  Listing listing_;
  std::string listed_version_;
};

}  // namespace

std::unique_ptr<Dialect> sqlite_dialect(Connection& connection) {
  return std::make_unique<Sqlite>(connection);
}

}  // namespace rowdiff::db
