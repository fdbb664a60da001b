#include "merge/row_judge.h"

#include "base/find.h"

namespace rowdiff {
namespace {

bool same_padded_bytes(const Cell& a, const Cell& b) {
  return a.size == b.size && a.tag == b.tag && first_mismatch(a.data, b.data, a.size) == a.size;
}

}  // namespace

void MergeCounts::add(const MergeCounts& other) {
  equal += other.equal;
  changed += other.changed;
  equal_beside_differences += other.equal_beside_differences;
  for (std::size_t side = 0; side < 2; ++side) {
    unpaired[side] += other.unpaired[side];
    duplicate_keys[side] += other.duplicate_keys[side];
    differing_duplicate_keys[side] += other.differing_duplicate_keys[side];
  }
}

RowJudge::RowJudge(const SideRows& a, const SideRows& b, SliceWriter& writer)
    : pairing_(a.pairing),
      writer_(writer),
      splitter_a_(a),
      splitter_b_(b),
      same_bytes_suffice_(a.layout.signature() == b.layout.signature()),
      diagnosis_(a.pairing) {
  for (const ColumnPair& column : pairing_.key()) {
    if (!column.rule.form_decides_pairing()) {
      doubtful_keys_.push_back(&column);
      same_bytes_suffice_ = false;
    }
  }
  for (const ColumnPair& column : pairing_.values()) {
    checks_.push_back({.column = static_cast<std::uint32_t>(&column - pairing_.columns.data()),
                       .index_a = static_cast<std::uint32_t>(column.index_a),
                       .index_b = static_cast<std::uint32_t>(column.index_b),
                       .same_bytes_suffice = column.rule.same_bytes_are_equal()});
    same_bytes_suffice_ =
        same_bytes_suffice_ && checks_.back().same_bytes_suffice && column.index_a == column.index_b;
  }
}

void RowJudge::begin_slice(std::uint64_t number) {
  rows_before_slice_ = counts_.rows();
  writer_.begin(number);
}

void RowJudge::end_slice() { writer_.end(counts_.rows() - rows_before_slice_); }

void RowJudge::unpaired(Side side, const Row& row, bool key_repeats) {
  report_unpaired(side, (side == Side::a ? splitter_a_ : splitter_b_).cells(row), key_repeats);
}

void RowJudge::end_repeated_key(const MergeCounts& before) {
  if (counts_.changed == before.changed && counts_.unpaired == before.unpaired) {
    return;
  }
  counts_.equal_beside_differences += counts_.equal - before.equal;
  for (std::size_t side = 0; side < 2; ++side) {
    counts_.differing_duplicate_keys[side] += counts_.duplicate_keys[side] - before.duplicate_keys[side];
  }
}

void RowJudge::compare_cells(const Row& a, const Row& b, bool key_repeats) {
  if (checks_.empty() && doubtful_keys_.empty()) {
    ++counts_.equal;
    return;
  }
  const Cell* const cells_a = splitter_a_.cells(a);
  const Cell* const cells_b = splitter_b_.cells(b);
  for (const ColumnPair* key : doubtful_keys_) {
    if (!key->rule.keys_pair(cells_a[key->index_a], cells_b[key->index_b])) {
      report_unpaired(Side::a, cells_a, true);
      report_unpaired(Side::b, cells_b, true);
      return;
    }
  }

  changed_.clear();
  for (const Check& check : checks_) {
    const Cell& cell_a = cells_a[check.index_a];
    const Cell& cell_b = cells_b[check.index_b];
    if (check.same_bytes_suffice && same_padded_bytes(cell_a, cell_b)) {
      continue;
    }
    const Verdict verdict = pairing_.columns[check.column].rule.compare(cell_a, cell_b);
    if (verdict == Verdict::different) {
      changed_.push_back(check.column);
      diagnosis_.count_changed(check.column, cell_a, cell_b);
    } else if (verdict == Verdict::forgiven) {
      diagnosis_.count_forgiven(check.column);
    }
  }
  if (changed_.empty()) {
    ++counts_.equal;
    return;
  }
  writer_.add({.kind = DiffKind::changed,
               .a = cells_a,
               .b = cells_b,
               .changed = changed_,
               .rows_before = counts_.rows() - rows_before_slice_,
               .key_repeats = key_repeats});
  ++counts_.changed;
}

void RowJudge::report_unpaired(Side side, const Cell* cells, bool key_repeats) {
  diagnosis_.count_unpaired(side, cells);
  writer_.add({.kind = side == Side::a ? DiffKind::only_a : DiffKind::only_b,
               .a = side == Side::a ? cells : nullptr,
               .b = side == Side::b ? cells : nullptr,
               .rows_before = counts_.rows() - rows_before_slice_,
               .key_repeats = key_repeats});
  ++counts_.unpaired[static_cast<std::size_t>(side)];
}

}  // namespace rowdiff
