#include "report/sql/new_value.h"

#include "row/conversion.h"
#include "row/reading.h"
#include "row/unicode.h"

namespace rowdiff {
namespace {

constexpr std::string_view kNoSuchValue = "no value of that type is equal to it";

// Whether the comparison goes by how B will spell the value, which follows from its declaration.
bool spelling_is_unknown(const ColumnPair& pair) {
  const Kind kind = pair.b.kind;
  const Terms& terms = pair.rule.terms();
  return (terms.leniency.type == Target::text || pair.a.kind == Kind::other) &&
         (kind == Kind::decimal || kind == Kind::time || kind == Kind::timestamp || kind == Kind::instant ||
          pair.b.declared == "jsonb") &&
         pair.a.declared != pair.b.declared;
}

}  // namespace

std::string_view NewValue::append(const RepairColumn& column, bool in_key, const Cell& a, Buffer& out) {
  const CellRule& rule = column.pair.rule;
  const Terms& terms = rule.terms();
  const std::string_view misfit = append_if_it_fits(column, counterpart(rule, Side::a, a, store_), out);
  if (misfit.empty()) {
    return !in_key || !terms.either_is(Kind::dynamic) || keys_pair(rule, a) ? misfit : kNoSuchValue;
  }
  // An option may forgive a value that does fit.
  std::optional<Cell> forgiven;
  if (is_textual(terms.b.kind) && (cell_.null() ? terms.leniency.empty_is_null : terms.leniency.trim)) {
    store_.resize(0);
    store_.append(trimmed(a.text()));
    const Cell bare = Cell::of(store_.view());
    // SQLite might make a number of it.
    const bool stays = bare.size == 0 || terms.b.kind != Kind::dynamic;
    forgiven = stays && rule.compare(a, bare) != Verdict::different ? std::optional(bare) : std::nullopt;
  } else if (terms.tolerance.for_numbers() || terms.tolerance.time) {
    forgiven = counterpart(rule, Side::a, a, store_, column.writable.capacity.decimals.value_or(0));
  }
  return append_if_it_fits(column, forgiven, out).empty() ? "" : misfit;
}

std::string_view NewValue::append_if_it_fits(const RepairColumn& column, const std::optional<Cell>& cell,
                                             Buffer& out) {
  cell_ = cell.value_or(Cell::of(""));
  if (!cell) {
    return kNoSuchValue;
  }
  if (cell_.null()) {
    out.append(column.writable.nullable ? "NULL" : "");
    return column.writable.nullable ? "" : "the column is NOT NULL";
  }
  if (spelling_is_unknown(column.pair)) {
    return "it is compared as text, and B may spell it another way";
  }
  if (const std::string_view misfit = column.writable.capacity.misfit(column.pair.b.kind, cell_);
      !misfit.empty()) {
    return misfit;
  }
  switch (column.literal.append(cell_, out)) {
    case db::Spelled::exactly: return {};
    case db::Spelled::no_literal: return "it cannot be written in SQL";
    case db::Spelled::not_of_type: break;
  }
  const bool text = is_textual(column.pair.b.kind) || column.pair.b.kind == Kind::json;
  return text ? "it has a character that the column cannot hold" : "it is out of range";
}

// A key's form cannot depend on its partner's storage class, as equality can.
bool NewValue::keys_pair(const CellRule& rule, const Cell& a) {
  char* const form_a = forms_.room(rule.max_encoded_size(a.size) + rule.max_encoded_size(cell_.size));
  char* const form_b = rule.encode(Side::a, a, form_a);
  return std::string_view(form_a, form_b) == std::string_view(form_b, rule.encode(Side::b, cell_, form_b));
}

}  // namespace rowdiff
