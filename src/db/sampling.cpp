#include "db/sampling.h"

#include <fmt/core.h>

#include "base/strings.h"
#include "db/sql_text.h"

namespace rowdiff::db {
namespace {

// A statement may be run twice for one page, and has to choose the same rows.
std::string mariadb_random(const Relation& relation) {
  if (relation.keys.empty()) {
    return "RAND()";
  }
  std::vector<std::string> columns;
  for (const std::size_t column : relation.keys.front().columns) {
    columns.push_back(fmt::format("CAST({} AS binary)", relation.columns[column].reference));
  }
  return fmt::format("CRC32(CONCAT({})) / 4294967296e0", joined(columns, ", "));
}

}  // namespace

std::optional<Relation> sample_of(const Relation& relation, Engine engine, double share) {
  // A page's rows have keys close together, so only about one of each is taken.
  constexpr double kRowsInPage = 64;
  Relation sample = relation;
  std::string random;
  switch (engine) {
    case Engine::postgresql:
      random = "random()";
      // Only what is stored has an index, and pages to choose from.
      if (!relation.keys.empty() && share * kRowsInPage < 1) {
        sample.from += fmt::format(" TABLESAMPLE SYSTEM ({})", 100 * share * kRowsInPage);
        share = 1 / kRowsInPage;
      }
      break;
    case Engine::mariadb: random = mariadb_random(relation); break;
    case Engine::sqlite: random = "(random() & 4294967295) / 4294967296.0"; break;
    default: return std::nullopt;
  }
  sample.add_filter(fmt::format("{} < {}", random, share));
  return sample;
}

}  // namespace rowdiff::db
