#include "report/sql/repair_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/strings.h"
#include "base/words.h"
#include "row/terms.h"

namespace rowdiff {
namespace {

db::WritableTable describe(SqlSource& source, const TableEntry& entry) {
  try {
    db::Session& session = source.session();
    return session.connection->messenger().at(
        source.traits().name, [&] { return db::describe_for_writing(session, entry, source.relation()); });
  } catch (const Error& error) {
    throw refusal(error.what(), error.hint());
  }
}

// The places of the key's columns in `columns`. Empty unless all are there.
std::vector<std::size_t> places_of(const db::UniqueKey& key, std::span<const ColumnPair> columns, Side side) {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < columns.size(); ++place) {
    if (std::ranges::count(key.columns, columns[place].index(side)) != 0) {
      places.push_back(place);
    }
  }
  return places.size() == key.columns.size() ? places : std::vector<std::size_t>();
}

std::vector<std::size_t> unique_key_among(std::span<const ColumnPair> columns, Side side,
                                          const db::Relation& relation) {
  for (const db::UniqueKey& key : relation.keys) {
    if (std::vector<std::size_t> places = places_of(key, columns, side); !places.empty()) {
      return places;
    }
  }
  return {};
}

// Whether the name stands in the filter as a word, if only in a string.
bool mentions(const std::string& filter, const std::string& name) {
  const std::string text = ' ' + ascii_lower(filter) + ' ';
  const std::string word = ascii_lower(name);
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  for (std::size_t at = text.find(word, 1); at < text.size() - word.size(); at = text.find(word, at + 1)) {
    if (!in_word(text[at - 1]) && !in_word(text[at + word.size()])) {
      return true;
    }
  }
  return false;
}

std::optional<Error> insert_refusal_of(const RepairPlan& plan) {
  const db::Relation& relation = plan.relation();
  for (std::size_t index = 0; index < relation.columns.size(); ++index) {
    const db::WritableColumn& column = plan.table.columns[index];
    const std::string& name = relation.columns[index].column.name;
    if (column.generated || std::ranges::count(plan.pairing.columns, index, &ColumnPair::index_b) != 0) {
      continue;
    }
    const std::string hint = "compare that column too, or leave out new rows with --only changed,only_b";
    if (!column.nullable && !column.has_default) {
      return refusal(
          fmt::format("B's column {} is not compared, so a new row has no value for it, and it is NOT "
                      "NULL without a default",
                      column.name),
          hint);
    }
    if (mentions(relation.where, name)) {
      return refusal(
          fmt::format("B's column {} is not compared, so a new row might not pass the filter on it",
                      column.name),
          hint);
    }
  }
  if (std::ranges::all_of(plan.columns,
                          [](const RepairColumn& column) { return column.writable.generated; })) {
    return refusal("all compared columns of B are generated, so no row can be added",
                   "compare the others too");
  }
  return std::nullopt;
}

std::string insert_of(const RepairPlan& plan) {
  std::vector<std::string> names;
  bool overrides = false;
  for (const RepairColumn& column : plan.columns) {
    if (!column.writable.generated) {
      names.push_back(column.writable.name);
      overrides = overrides || column.writable.identity_always;
    }
  }
  return fmt::format("INSERT{} INTO {} ({}){} VALUES\n", plan.table.conflict_clause, plan.relation().from,
                     joined(names, ", "), overrides ? " OVERRIDING SYSTEM VALUE" : "");
}

std::vector<db::ColumnLiteral> filtered_key(const Pairing& pairing, Side side, SqlSource* source) {
  if (source == nullptr || pairing.whole_row_key) {
    return {};
  }
  const db::Relation& relation = source->relation();
  const db::Syntax syntax = source->session().dialect->syntax();
  const bool known = syntax.engine == db::Engine::postgresql || syntax.engine == db::Engine::mariadb ||
                     syntax.engine == db::Engine::sqlite;
  if (relation.where.empty() || !known || unique_key_among(pairing.key(), side, relation).empty()) {
    return {};
  }
  std::vector<db::ColumnLiteral> literals;
  for (const ColumnPair& column : pairing.key()) {
    literals.emplace_back(syntax, relation.columns[column.index(side)]);
  }
  return literals;
}

}  // namespace

RepairPlan::RepairPlan(const Pairing& compared, SqlSource* a, SqlSource& b, const TableEntry& entry)
    : pairing(compared),
      sources{a, &b},
      table(describe(b, entry)),
      text(b.session().dialect->syntax(), {.column = {.kind = Kind::text}}),
      filtered_keys{filtered_key(compared, Side::a, a), filtered_key(compared, Side::b, &b)} {
  const db::Syntax syntax = b.session().dialect->syntax();
  for (const ColumnPair& pair : pairing.columns) {
    const db::SqlColumn& sql = relation().columns[pair.index_b];
    columns.push_back(
        {.pair = pair,
         .sql = sql,
         .writable = table.columns[pair.index_b],
         .literal = {syntax, sql},
         .shortcut = {pair.rule.terms(), syntax.engine, sql, table.columns[pair.index_b].capacity}});
    if (pair.a.kind == Kind::other && pair.a.declared == pair.b.declared) {
      columns.back().writable.round_trip.reset();  // A spells it as B will
    }
  }
  if (table.keys_hold) {
    unique_key = unique_key_among(pairing.key(), Side::b, relation());
    key_is_unique = !unique_key.empty() && std::ranges::all_of(pairing.key(), [](const ColumnPair& column) {
      return column.rule.terms().leniency == Leniency() && column.rule.form_decides_pairing();
    });
    if (unique_key.empty()) {
      unique_key = unique_key_among(pairing.columns, Side::b, relation());
    }
  }
  for (const db::UniqueKey& unique : table.uniques) {
    std::vector<std::size_t> places = places_of(unique, pairing.columns, Side::b);
    if (table.keys_hold && !places.empty() && places.back() >= pairing.key_size) {
      changing_uniques.push_back(std::move(places));
    }
  }
  insert = insert_of(*this);
  insert_refusal = insert_refusal_of(*this);
}

Error refusal(const std::string& reason, const std::string& hint) {
  return Error("no repair script: " + reason, hint);
}

}  // namespace rowdiff
