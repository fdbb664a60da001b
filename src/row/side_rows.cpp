#include "row/side_rows.h"

#include <algorithm>
#include <limits>

#include "row/hex.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

class KeyedStream final : public RowStream {
 public:
  KeyedStream(std::unique_ptr<RowStream> rows, const SideRows& side)
      : rows_(std::move(rows)), side_(side), reach_(side.reach(side.pairing.key())) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    if (!rows_->read(batch, stop)) {
      return false;
    }
    // So few cells at a time that they stay in the first-level cache.
    constexpr std::size_t kCells = 512;
    const std::size_t step = std::max<std::size_t>(1, kCells / reach_);
    std::vector<Cell> cells(step * reach_);
    Buffer scratch;
    batch.keys.clear();
    for (std::span<Row> rest = batch.rows; !rest.empty();) {
      const std::span<Row> rows = rest.first(std::min(step, rest.size()));
      side_.layout.split(rows, reach_, cells.data(), scratch);
      encode(rows, cells.data(), batch.keys);
      rest = rest.subspan(rows.size());
    }
    point_rows_at_keys(batch);
    return true;
  }

  std::optional<double> fraction_read() const override { return rows_->fraction_read(); }

 private:
  void encode(std::span<Row> rows, const Cell* cells, Buffer& keys) const {
    const std::span<const ColumnPair> key = side_.pairing.key();
    for (Row& row : rows) {
      const std::size_t start = keys.size();
      append_canonical(key, side_.side, cells, keys);
      if (keys.size() - start > std::numeric_limits<std::uint32_t>::max()) {
        throw Error("a key is too large to sort", "name shorter columns with --key");
      }
      row.key_size = static_cast<std::uint32_t>(keys.size() - start);
      cells += reach_;
    }
  }

  std::unique_ptr<RowStream> rows_;
  SideRows side_;
  std::size_t reach_;
};

}  // namespace

std::size_t SideRows::reach(std::span<const ColumnPair> columns) const {
  std::size_t count = 0;
  for (const ColumnPair& column : columns) {
    count = std::max(count, column.index(side) + 1);
  }
  return count;
}

std::string SideRows::key_text(const Row& row) const {
  constexpr std::size_t kShown = 60;
  RowSplitter splitter(*this);
  const Cell* const cells = splitter.cells(row);
  std::string text;
  for (const ColumnPair& column : pairing.key()) {
    const Cell& cell = cells[column.index(side)];
    text += &column == pairing.key().data() ? "" : "|";
    const std::string_view start = cell.null() ? "NULL" : cell.text().substr(0, kShown + 1);
    // A message would end at a NUL.
    Buffer hex;
    append_binary(start, hex);
    text += start.find('\0') == std::string_view::npos ? start : hex.view();
  }
  return text.size() > kShown ? text.substr(0, kShown) + "..." : text;
}

std::string form_of(const CellRule& rule, Side side, Cell cell) {
  Buffer padded;
  padded.room(cell.size);
  padded.append(cell.text());
  cell.data = padded.data();
  Buffer form;
  form.set_end(rule.encode(side, cell, form.room(rule.max_encoded_size(cell.size))));
  return std::string(form.view());
}

void point_rows_at_keys(Batch& batch) {
  const char* key = batch.keys.data();
  for (Row& row : batch.rows) {
    row.set_key({key, row.key_size});
    key += row.key_size;
  }
}

std::unique_ptr<RowStream> with_keys(std::unique_ptr<RowStream> rows, const SideRows& side) {
  return std::make_unique<KeyedStream>(std::move(rows), side);
}

}  // namespace rowdiff
