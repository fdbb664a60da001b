#include "compare/checksum/checksum_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "compare/checksum/checksum_forms.h"
#include "row/number.h"
#include "row/terms.h"

namespace rowdiff {
namespace {

constexpr std::array kSides{Side::a, Side::b};

db::Engine engine_of(SqlSource& source) { return source.session().dialect->syntax().engine; }

// Bits, years and object ids are integers too, but SQL does not compare them as such.
bool is_integer_column(const db::SqlColumn& column) {
  return column.column.kind == Kind::integer && (column.type.ends_with("int") || column.type == "integer");
}

class Planner {
 public:
  Planner(const Pairing& pairing, const std::array<SqlSource*, 2>& sources, std::array<bool, 2> indexes_hold)
      : pairing_(pairing), sources_(sources), indexes_hold_(indexes_hold) {}

  ChecksumPlan plan() && {
    choose_forms();
    choose_position();
    if (!has_unique_key(Side::a) && !has_unique_key(Side::b)) {
      // PostgreSQL groups by many keys in half the time.
      plan_.counts_repeats = engine_of(*sources_[1]) == db::Engine::postgresql ? Side::b : Side::a;
      // Which rows of a repeated key the merge pairs, and so how many cells it forgives, depends on spelling.
      plan_.repeats_are_exact = exact_.size() == pairing_.key_size &&
                                std::ranges::all_of(pairing_.values(), [](const ColumnPair& pair) {
                                  return pair.rule.terms().leniency == Leniency();
                                });
    }
    return std::move(plan_);
  }

 private:
  const db::Relation& relation(Side side) const {
    return sources_.at(static_cast<std::size_t>(side))->relation();
  }
  const db::SqlColumn& column(const ColumnPair& pair, Side side) const {
    return relation(side).columns[pair.index(side)];
  }
  std::span<const db::UniqueKey> indexes(Side side) const {
    return std::span(relation(side).keys)
        .first(indexes_hold_.at(static_cast<std::size_t>(side)) ? relation(side).keys.size() : 0);
  }
  bool are_integers(const ColumnPair& pair) const {
    return is_integer_column(column(pair, Side::a)) && is_integer_column(column(pair, Side::b));
  }

  void add(std::vector<db::SpelledColumn> ChecksumPlan::Columns::* list, const ColumnPair& pair,
           const ChecksumForm& form) {
    for (std::size_t side = 0; side < 2; ++side) {
      (plan_.sides.at(side).*list)
          .push_back({.column = column(pair, kSides.at(side)),
                      .spelling = form.spellings.at(side),
                      .sized = form.sized});
    }
  }

  void choose_forms() {
    for (const ColumnPair& pair : pairing_.columns) {
      for (const Side side : kSides) {
        // MariaDB rounds a computed float once its query stands inside another.
        if (!relation(side).verbatim.empty() && is_float(pair.column(side).kind) &&
            column(pair, side).sized_type.empty()) {
          throw Error(fmt::format("a server may round the query's column \"{}\" before it hashes it",
                                  pair.column(side).name));
        }
      }
      const std::optional<ChecksumForm> form = value_form(pair.rule);
      if (!form) {
        throw Error(fmt::format(
            "the servers cannot tell when column \"{}\" ({} against {}) is equal under the rules in force",
            pair.a.name, pair.a.declared, pair.b.declared));
      }
      add(&ChecksumPlan::Columns::row, pair, *form);
    }
    plan_.integer_key = true;
    for (const ColumnPair& pair : pairing_.key()) {
      if (const std::optional<KeyForm> key = key_form(pair.rule)) {
        add(&ChecksumPlan::Columns::key, pair, key->form);
        plan_.integer_key = plan_.integer_key && are_integers(pair);
        if (key->exact) {
          exact_.push_back(&pair);
        }
      }
    }
    if (plan_.sides[0].key.empty()) {
      throw Error("the servers cannot tell which keys pair under the rules in force");
    }
  }

  // Whether both sides have an index that starts with the pair, and has at most `most_columns`.
  bool leads_indexes(const ColumnPair& pair, std::size_t most_columns) const {
    return std::ranges::all_of(kSides, [&](Side side) {
      return std::ranges::any_of(indexes(side), [&](const db::UniqueKey& index) {
        return index.ordered && index.columns[0] == pair.index(side) && index.columns.size() <= most_columns;
      });
    });
  }

  void choose_position() {
    for (const std::size_t most_columns : {std::size_t{1}, kMaxColumns}) {
      for (const ColumnPair* pair : exact_) {
        if (are_integers(*pair) && leads_indexes(*pair, most_columns)) {
          plan_.sides[0].indexed = &column(*pair, Side::a);
          plan_.sides[1].indexed = &column(*pair, Side::b);
          plan_.unique_positions = most_columns == 1;
          return;
        }
      }
    }
  }

  bool has_unique_key(Side side) const {
    const auto is_exact = [&](std::size_t column) {
      return std::ranges::any_of(exact_, [&](const ColumnPair* pair) { return pair->index(side) == column; });
    };
    return std::ranges::any_of(indexes(side), [&](const db::UniqueKey& index) {
      return std::ranges::all_of(index.columns, is_exact);
    });
  }

  const Pairing& pairing_;
  std::array<SqlSource*, 2> sources_;
  std::array<bool, 2> indexes_hold_;
  std::vector<const ColumnPair*> exact_;  // of the key
  ChecksumPlan plan_;
};

}  // namespace

std::array<SqlSource*, 2> able_to_hash(const std::array<Source*, 2>& sources) {
  const std::array both{dynamic_cast<SqlSource*>(sources[0]), dynamic_cast<SqlSource*>(sources[1])};
  const bool able = std::ranges::all_of(both, [](SqlSource* source) {
    return source != nullptr &&
           (engine_of(*source) == db::Engine::postgresql || engine_of(*source) == db::Engine::mariadb);
  });
  return able ? both : std::array<SqlSource*, 2>{};
}

ChecksumPlan plan_checksums(const Pairing& pairing, const std::array<SqlSource*, 2>& sources,
                            std::array<bool, 2> indexes_hold) {
  return Planner(pairing, sources, indexes_hold).plan();
}

}  // namespace rowdiff
