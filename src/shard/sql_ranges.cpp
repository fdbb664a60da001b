#include "shard/sql_ranges.h"

#include <algorithm>

#include "base/strings.h"
#include "db/errand.h"
#include "row/conversion.h"
#include "row/key_form.h"
#include "row/side_rows.h"
#include "row/value.h"
#include "shard/key_order.h"

namespace rowdiff::shard {
namespace {

bool takes_conditions(SqlSource& source, const std::stop_token& stop) {
  if (source.session().dialect->syntax().engine == db::Engine::sqlite) {
    // SQLite compares text by its stored bytes.
    return db::Errand(source).ask("SELECT encoding FROM pragma_encoding", stop).at(0).at(0) == "UTF-8";
  }
  // Inside another, such a query may fail, or have its floats rounded.
  return source.relation().verbatim.empty();
}

}  // namespace

SqlRanges::SqlRanges(const OpenSide& open, const Pairing& pairing, Side side, const std::stop_token& stop)
    : source_(dynamic_cast<SqlSource&>(*open.source)), pairing_(pairing), side_(side), stop_(stop) {
  if (!takes_conditions(source_, stop)) {
    return;
  }
  const db::Relation& relation = source_.relation();
  for (const ColumnPair& pair : pairing.key().first(std::min(pairing.key_size, kDeepestBoundary))) {
    const bool in_order = pair.column(side).kind == Kind::dynamic
                              ? keeps_order_within_classes(pair.rule, side)
                              : keeps_own_order(pair, side);
    const auto column =
        db::range_column(source_.session().dialect->syntax(), relation.columns[pair.index(side)]);
    // A server moves a condition below GROUP BY and DISTINCT, where one on bytes would split what a collation
    // joins.
    const bool may_split_groups = is_textual(pair.column(side).kind) && (!open.table || open.table->view);
    if (!in_order || !column || may_split_groups) {
      break;
    }
    columns_.push_back(*column);
  }
  indexed_ = depth() > 0 && columns_[0].uses_index &&
             std::ranges::any_of(relation.keys, [&](const db::UniqueKey& key) {
               return key.columns[0] == pairing.columns[0].index(side);
             });
}

db::RangeEnd SqlRanges::end_for(const Boundary& boundary) const {
  db::RangeEnd end;
  for (std::size_t place = 0; place < std::min(boundary.cells.size(), depth()); ++place) {
    std::optional<std::string> literal;
    if (static_cast<Lead>(boundary.form_at(place, pairing_).front()) != Lead::null) {
      literal = literal_for(boundary, place);
      if (!literal) {
        break;
      }
    }
    end.push_back(std::move(literal));
  }
  return end;
}

std::optional<std::string> SqlRanges::literal_for(const Boundary& boundary, std::size_t place) const {
  const CellRule& rule = pairing_.columns[place].rule;
  Buffer padded;
  padded.room(0);
  padded.append(boundary.cells[place].text);
  const Cell given = Cell::of(padded.view(), boundary.cells[place].tag);
  Buffer store;
  std::optional<Cell> own = boundary.side == side_ ? given : counterpart(rule, boundary.side, given, store);
  if (!own || form_of(rule, side_, *own) != boundary.form_at(place, pairing_) ||
      !in_own_class(rule, side_, *own)) {
    return std::nullopt;
  }
  // CHAR(n) is compared without its padding.
  const Value value(key_reading(rule.terms(), side_, own->tag), *own);
  if (value.type() == Value::Type::text) {
    if (!is_textual(rule.terms().of(side_).kind) || own->tag != Tag::plain) {
      return std::nullopt;
    }
    own = Cell::of(value.bytes());
  }
  Buffer literal;
  return columns_[place].literal.append(*own, literal) == db::Spelled::exactly
             ? std::optional(std::string(literal.view()))
             : std::nullopt;
}

void SqlRanges::narrow(const Boundary* from, const Boundary* to, bool as_filter) const {
  const std::vector<std::string> stretches = conditions(from, to);
  db::Relation relation = source_.relation();
  // The user's condition may have a better index of its own, or read other tables.
  if (indexed_ && relation.where.empty()) {
    const db::Session& session = source_.session();
    session.connection->messenger().at(relation.name, [&] { session.dialect->keep_to_indexes(); });
  }
  if (as_filter || !indexed_) {
    relation.add_filter(stretches.empty() ? "1 = 0" : joined(stretches, " OR "));
    source_.become(std::move(relation));
  } else {
    source_.narrow_to_ranges(stretches);
  }
}

std::vector<std::string> SqlRanges::conditions(const Boundary* from, const Boundary* to) const {
  const auto whole_end = [&](const Boundary* boundary) {
    db::RangeEnd end = boundary == nullptr ? db::RangeEnd() : end_for(*boundary);
    if (boundary != nullptr && end.size() != boundary->cells.size()) {
      throw Error("a boundary of the plan cannot be said in this database's SQL", "make a new plan");
    }
    return end;
  };
  const db::RangeEnd first = whole_end(from);
  const db::RangeEnd last = whole_end(to);
  std::size_t shared = 0;
  while (shared < std::min(first.size(), last.size()) &&
         from->form_at(shared, pairing_) == to->form_at(shared, pairing_)) {
    ++shared;
  }
  return db::range_conditions(columns_, first, last, shared);
}

}  // namespace rowdiff::shard
