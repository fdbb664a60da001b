#include "shard/shard_rows.h"

#include <fmt/core.h>
// A call for each short key would cost more than its hash.
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "row/filtered_stream.h"
#include "shard/key_order.h"
#include "shard/sql_ranges.h"
#include "sort/dump_source.h"

namespace rowdiff::shard {
namespace {

std::uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

void check_boundaries(const Plan& plan, const Pairing& pairing) {
  std::string last;
  for (const Boundary& boundary : plan.boundaries) {
    if (boundary.cells.size() > pairing.key_size || boundary.form(pairing) < last) {
      throw Error("the plan's boundaries are not ascending keys", "make a new plan");
    }
    last = boundary.form(pairing);
  }
}

// The sorter counts a batch by its memory, so the few rows that a filter leaves are copied out of theirs.
class Repacked final : public RowStream {
 public:
  explicit Repacked(std::unique_ptr<RowStream> rows) : rows_(std::move(rows)) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    thread_local Batch loose;
    batch.clear();
    if (!rows_->read(loose, stop)) {
      loose = {};
      return false;
    }
    batch.sequence = loose.sequence;
    batch.rows = loose.rows;
    std::size_t bytes = 0;
    for (const Row& row : batch.rows) {
      bytes += row.payload_size;
    }
    batch.payloads.room(bytes);
    for (Row& row : batch.rows) {
      batch.keys.append(row.key());
      const char* const payload = batch.payloads.end();
      batch.payloads.append(row.payload());
      row.payload_data = payload;
    }
    point_rows_at_keys(batch);
    loose.clear();
    return true;
  }

  std::optional<double> fraction_read() const override { return rows_->fraction_read(); }

 private:
  std::unique_ptr<RowStream> rows_;
};

}  // namespace

ShardRows::Edge::Edge(std::string boundary_form) : form(std::move(boundary_form)) {
  const std::string padded = form + std::string(sizeof prefix, '\0');
  prefix = key_word(padded, 0);
}

ShardRows::ShardRows(const Plan& plan, std::size_t shard, const Pairing& pairing,
                     std::array<OpenSide, 2>& sides, bool for_checksums, const std::stop_token& stop)
    : shard_(shard), hashed_into_(plan.by_hash() ? plan.shards : 0) {
  check_boundaries(plan, pairing);
  const Boundary* const from = shard > 0 && !plan.by_hash() ? &plan.boundaries[shard - 1] : nullptr;
  const Boundary* const to = shard < plan.boundaries.size() ? &plan.boundaries[shard] : nullptr;
  from_ = Edge(from == nullptr ? "" : from->form(pairing));
  to_ = to == nullptr ? std::nullopt : std::optional(Edge(to->form(pairing)));
  for (const Side side : {Side::a, Side::b}) {
    const auto index = static_cast<std::size_t>(side);
    Source& source = *sides.at(index).source;
    OneSide& own = sides_.at(index);
    own.access = plan.sides.at(index).access;
    own.is_file = sides.at(index).form != SourceForm::database;
    own.name = source.traits().name;
    own.cells.emplace(SideRows{.pairing = pairing, .side = side, .layout = source.layout()});
    try {
      if (own.access == Access::sql) {
        SqlRanges(sides.at(index), pairing, side, stop).narrow(from, to, for_checksums);
      } else if (own.access == Access::blocks) {
        narrow_dump(source, pairing, side);
      }
    } catch (const Error& error) {
      throw on_side(side, error);
    }
  }
}

// A range starts in the last block that starts before it. So a shard's last block is the next one's first.
void ShardRows::narrow_dump(Source& source, const Pairing& pairing, Side side) {
  auto& dump = dynamic_cast<DumpSource&>(source);
  std::optional<DumpSource::IndexEntry> first;
  std::uint64_t end = 0;
  OneSide& own = sides_.at(static_cast<std::size_t>(side));
  const std::vector<std::size_t> order = dump.sorted_by();
  std::vector<Cell> row(dump.schema().columns.size());
  // No boundary goes beyond the columns that the dump and the key start with.
  const auto key = pairing.key().first(shared_depth(dump, pairing, side));
  Buffer form;
  own.digest = dump.walk_index([&](const DumpSource::IndexEntry& block) {
    for (std::size_t place = 0; place < key.size(); ++place) {
      row[order[place]] = block.first_key[place];
    }
    form.clear();
    append_canonical(key, side, row.data(), form);
    if ((block.number == 0 || form.view() < from_.form) && (!first || block.number > first->number)) {
      first = block;
    }
    if (block.number == 0 || !to_ || form.view() < to_->form) {
      end = std::max(end, block.number + 1);
    }
  });
  if (first) {
    own.blocks = end - first->number;
    dump.narrow({.offset = first->offset, .blocks = own.blocks});
  }
}

RowSelection ShardRows::selection() {
  return [this](Side side, std::unique_ptr<RowStream> rows) {
    OneSide& own = sides_.at(static_cast<std::size_t>(side));
    own.rows = 0;
    own.kept = 0;
    own.digest = own.access == Access::blocks ? own.digest.load() : 0;
    rows = filtered(std::move(rows), [this, &own](Batch& batch) { thin(own, batch); });
    return own.access == Access::scan ? std::make_unique<Repacked>(std::move(rows)) : std::move(rows);
  };
}

void ShardRows::thin(OneSide& side, Batch& batch) const {
  std::vector<Row>& rows = batch.rows;
  side.rows += rows.size();
  if (side.is_file && side.access == Access::scan) {
    std::uint64_t digest = 0;
    for (const Row& row : rows) {
      digest += hash_of(row.payload());
    }
    side.digest += digest;
  }
  if (hashed_into_ > 0) {
    std::erase_if(
        rows, [&](const Row& row) { return ((hash_of(row.key()) >> 32) * hashed_into_) >> 32 != shard_; });
  } else {
    const bool dump = side.access == Access::blocks;
    const bool others_read_before = side.access == Access::scan || (dump && batch.sequence == 0);
    const bool others_read_after = side.access == Access::scan || (dump && batch.sequence + 1 == side.blocks);
    std::erase_if(rows, [&](const Row& row) {
      const bool before = from_.follows(row);
      const bool after = to_ && !to_->follows(row);
      if ((before && !others_read_before) || (after && !others_read_after)) {
        throw Error(fmt::format("{}: the key {} sorts elsewhere there than it does in rowdiff, so ranges "
                                "cannot split this side",
                                side.name, side.cells->key_text(row)),
                    "make a new plan with --by-hash");
      }
      return before || after;
    });
  }
  side.kept += rows.size();
}

SideReading ShardRows::reading_of(Side side) const {
  const OneSide& own = sides_.at(static_cast<std::size_t>(side));
  return {.digest = own.digest, .rows = own.rows, .kept = own.kept};
}

}  // namespace rowdiff::shard
