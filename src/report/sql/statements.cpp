#include "report/sql/statements.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "report/json_text.h"
#include "report/sql/doubts.h"
#include "row/conversion.h"
#include "row/hex.h"
#include "row/number.h"
#include "row/terms.h"
#include "row/unicode.h"

namespace rowdiff {
namespace {

// SQLite takes a chain of ANDs as that deeply nested, and allows 1000.
constexpr std::size_t kMatchesInChain = 200;

const Cell& cell_of(const Difference& difference, const ColumnPair& pair, Side side) {
  return (side == Side::a ? difference.a : difference.b)[pair.index(side)];
}

// For a message.
std::string shown(const Difference& difference, const ColumnPair& pair, Side side) {
  constexpr std::size_t kMostBytes = 60;
  const Cell& cell = cell_of(difference, pair, side);
  const bool binary = pair.column(side).kind == Kind::binary || cell.tag == Tag::blob;
  std::size_t size = 0;
  while (size < std::min<std::size_t>(cell.size, kMostBytes)) {
    size += binary ? 1 : first_character(cell.text().substr(size)).size;
  }
  Buffer hex;
  append_binary(cell.text().substr(0, size), hex);
  const std::string start = binary ? std::string(hex.view()) : json_string(cell.text().substr(0, size));
  return cell.null() ? "NULL" : start + (size < cell.size ? "..." : "");
}

}  // namespace

Part Statements::append(const Difference& difference, Buffer& out) {
  const std::size_t start = out.size();
  Part part = Part::update;
  switch (difference.kind) {
    case DiffKind::only_b: part = append_deletion(difference, out); break;
    case DiffKind::changed: append_update(difference, out); break;
    case DiffKind::only_a:
      append_new_row(difference, out);
      part = Part::new_row;
      break;
  }
  if (out.size() - start + plan_.insert.size() >= plan_.table.max_statement_bytes) {
    throw refusal(fmt::format("{} needs a longer statement than B's server takes", row_name(difference)),
                  "raise its max_allowed_packet");
  }
  return part;
}

Part Statements::append_deletion(const Difference& difference, Buffer& out) {
  if (!plan_.table.followed_by.empty()) {
    throw refusal(fmt::format("deleting {} could cascade to table {}, through its foreign key",
                              row_name(difference), plan_.table.followed_by),
                  "leave out deletions with --only changed,only_a");
  }
  doubt_absence(difference, Side::a);
  out.append("DELETE FROM ");
  out.append(plan_.relation().from);
  if (append_where(difference, out)) {
    return Part::copy_deletion;
  }
  out.append(";\n");
  return Part::deletion;
}

void Statements::append_update(const Difference& difference, Buffer& out) {
  out.append("UPDATE");
  out.append(plan_.table.conflict_clause);
  out.push_back(' ');
  out.append(plan_.relation().from);
  std::string_view separator = " SET ";
  const auto start_assignment = [&](const RepairColumn& column) {
    out.append(std::exchange(separator, ", "));
    out.append(column.writable.name);
    out.append(" = ");
  };
  const std::size_t before_assignments = out.size();
  for (const std::uint32_t place : difference.changed) {
    const RepairColumn& column = plan_.columns[place];
    const db::WritableColumn& writable = column.writable;
    if (writable.identity_always || !writable.followed_by.empty()) {
      throw refusal(fmt::format("{} differs in B's column {}, {}", row_name(difference), writable.name,
                                writable.identity_always
                                    ? "which is an identity that cannot be updated"
                                    : "and a change of that could cascade to table " + writable.followed_by),
                    "leave that column out with --ignore");
    }
    if (!writable.generated) {
      start_assignment(column);
      append_new_value(difference, place, out);
    }
  }
  if (out.size() == before_assignments) {
    throw refusal(fmt::format("{} differs only in B's column {}, which is generated", row_name(difference),
                              plan_.columns[difference.changed.front()].writable.name),
                  "leave that column out with --ignore");
  }
  for (const RepairColumn& column : plan_.columns) {
    if (column.writable.ticks &&
        !std::ranges::binary_search(difference.changed, &column - plan_.columns.data())) {
      start_assignment(column);
      out.append(column.writable.name);
    }
  }
  note_handovers(difference);
  if (append_where(difference, out)) {
    out.push_back('1');
    out.append(plan_.table.limited->after);
  }
  out.append(";\n");
}

void Statements::append_new_row(const Difference& difference, Buffer& out) {
  if (plan_.insert_refusal) {
    throw Error(*plan_.insert_refusal);
  }
  const auto is_null = [&](std::size_t place) {
    return difference.a[plan_.columns[place].pair.index_a].null();
  };
  if (difference.key_repeats && plan_.key_is_unique && std::ranges::none_of(plan_.unique_key, is_null)) {
    throw refusal(
        fmt::format("A has {} more than once, and B's unique key allows it once", row_name(difference)));
  }
  doubt_absence(difference, Side::b);
  const std::size_t start = out.size();
  for (std::size_t place = 0; place < plan_.columns.size(); ++place) {
    if (!plan_.columns[place].writable.generated) {
      out.append(out.size() == start ? "(" : ", ");
      append_new_value(difference, place, out);
    }
  }
  out.push_back(')');
}

void Statements::append_new_value(const Difference& difference, std::size_t place, Buffer& out) {
  const RepairColumn& column = plan_.columns[place];
  // SQLite's keys need a check of their own, unless they are integers.
  const Cell& cell = difference.a[column.pair.index_a];
  const bool in_key = place < plan_.pairing.key_size;
  if ((!in_key || !column.pair.rule.terms().either_is(Kind::dynamic) || is_plain_integer(cell.text())) &&
      column.shortcut.append(cell, out)) {
    return;
  }
  const std::size_t start = out.size();
  const std::string_view misfit = new_value_.append(column, in_key, cell, out);
  if (!misfit.empty()) {
    throw refusal(fmt::format("{}: {}", misfit_of(difference, column), misfit),
                  "change the column's type, or leave it out with --ignore");
  }
  const std::optional<db::Wrapping>& round_trip = column.writable.round_trip;
  const std::string_view text = new_value_.cell().text();

  if (!round_trip || new_value_.cell().null() ||
      (column.pair.b.kind != Kind::other && std::ranges::all_of(text, is_ascii))) {
    return;
  }
  condition_.clear();
  condition_.append(round_trip->before);
  condition_.append(out.view().substr(start));
  condition_.append(round_trip->after);
  condition_.append(" = ");
  plan_.text.append(new_value_.cell(), condition_);
  Doubts::note(condition_.view(), misfit_of(difference, column) + ": it would not come back unchanged",
               doubts_[1]);
}

// Returns whether the clause ends in a LIMIT that lacks its number.
bool Statements::append_where(const Difference& difference, Buffer& out) const {
  const auto is_null = [&](std::size_t place) {
    return difference.b[plan_.columns[place].pair.index_b].null();
  };
  const bool limited = plan_.unique_key.empty() || std::ranges::any_of(plan_.unique_key, is_null);
  if (limited && !plan_.table.limited) {
    throw refusal("B has no unique key and its columns hide the rowid, so its rows cannot be told apart");
  }
  out.append(" WHERE ");
  out.append(limited ? std::string_view(plan_.table.limited->before) : "");
  for (std::size_t place = 0; place < plan_.columns.size(); ++place) {
    if (place % kMatchesInChain != 0) {
      out.append(" AND ");
    } else if (place != 0) {
      out.append(place == kMatchesInChain ? " AND (" : ") AND (");
    }
    append_match(difference, plan_.columns[place], out);
  }
  out.append(plan_.columns.size() > kMatchesInChain ? ")" : "");
  // A row outside the filter can have the same values in all compared columns.
  if (const std::string& filter = plan_.relation().where; limited && !filter.empty()) {
    out.append(" AND (");
    out.append(filter);
    out.push_back(')');
  }
  out.append(limited ? " LIMIT " : "");
  return limited;
}

void Statements::append_match(const Difference& difference, const RepairColumn& column, Buffer& out) const {
  const Cell& old = difference.b[column.pair.index_b];
  const db::WritableColumn& writable = column.writable;
  if (old.null()) {
    out.append(writable.name);
    out.append(" IS NULL");
    // A composite whose fields are all NULL passes that too.
    if (column.pair.b.kind == Kind::other) {
      out.append(" AND ");
      out.append(writable.exact_text);
      out.append(" IS NULL");
    }
    return;
  }
  const auto append_literal = [&](const db::ColumnLiteral& literal) {
    if (literal.append(old, out) != db::Spelled::exactly) {
      throw refusal(fmt::format("in {}, the value {} of B's column {} cannot be matched in SQL",
                                row_name(difference), shown(difference, column.pair, Side::b), writable.name),
                    "leave that column out with --ignore");
    }
  };
  const bool as_text = !writable.exact_text.empty() && old.tag == Tag::plain;
  if (writable.by_index) {
    out.append(writable.by_index->before);
    append_literal(column.literal);
    out.append(writable.by_index->after);
    out.append(" AND ");
  }
  out.append(as_text ? writable.exact_text : writable.name);
  out.append(" = ");
  append_literal(as_text ? plan_.text : column.literal);
}

void Statements::note_handovers(const Difference& difference) {
  const auto changes = [&](std::size_t place) {
    return std::ranges::binary_search(difference.changed, place);
  };
  for (std::size_t index = 0; index < plan_.changing_uniques.size(); ++index) {
    // A value has one literal.
    const auto hash = [&](bool afterwards) -> std::optional<std::uint64_t> {
      condition_.clear();
      for (const std::size_t place : plan_.changing_uniques[index]) {
        const RepairColumn& column = plan_.columns[place];
        if (afterwards && changes(place)) {
          new_value_.append(column, false, difference.a[column.pair.index_a], condition_);
        } else {
          column.literal.append(difference.b[column.pair.index_b], condition_);
        }
        if (condition_.view().ends_with("NULL")) {
          return std::nullopt;
        }
        condition_.push_back(',');
      }
      return std::hash<std::string_view>()(condition_.view()) + index;
    };
    if (std::ranges::any_of(plan_.changing_uniques[index], changes)) {
      handovers_.push_back({.index = index, .given_up = hash(false), .taken = hash(true)});
    }
  }
}

// A row that one side seems to lack may be there, with values that put it outside the filter.
void Statements::doubt_absence(const Difference& difference, Side side) {
  const auto index = static_cast<std::size_t>(side);
  const std::vector<db::ColumnLiteral>& literals = plan_.filtered_keys.at(index);
  if (literals.empty() || difference.key_repeats) {
    return;
  }
  const db::Relation& relation = plan_.sources.at(index)->relation();
  condition_.clear();
  condition_.append(
      fmt::format("NOT EXISTS (SELECT 1 FROM {} WHERE ({}) IS NOT TRUE", relation.from, relation.where));
  for (std::size_t place = 0; place < literals.size(); ++place) {
    const ColumnPair& pair = plan_.pairing.columns[place];
    const std::optional<Cell> key =
        counterpart(pair.rule, opposite(side), cell_of(difference, pair, opposite(side)), store_);
    condition_.append(" AND ");
    condition_.append(relation.columns[pair.index(side)].reference);
    condition_.append(key && key->null() ? " IS " : " = ");
    if (!key || literals[place].append(*key, condition_) != db::Spelled::exactly) {
      return;
    }
  }
  condition_.push_back(')');
  Doubts::note(condition_.view(),
               fmt::format("{} is in {} too, but outside the filter", row_name(difference),
                           side == Side::a ? 'A' : 'B'),
               doubts_.at(index));
}

std::string Statements::row_name(const Difference& difference) const {
  std::vector<std::string> parts;
  for (const ColumnPair& pair : plan_.pairing.key()) {
    parts.push_back(pair.a.name + " = " +
                    shown(difference, pair, difference.a != nullptr ? Side::a : Side::b));
  }
  return "the row with " + listed(parts);
}

std::string Statements::misfit_of(const Difference& difference, const RepairColumn& column) const {
  const std::string& type = column.pair.b.declared;
  return fmt::format("in {}, {} does not fit B's column {}{}{}", row_name(difference),
                     shown(difference, column.pair, Side::a), column.writable.name, type.empty() ? "" : " ",
                     type);
}

}  // namespace rowdiff
