#include "ui/preview.h"

#include <unordered_set>

#include "base/words.h"
#include "compare/comparison.h"
#include "job/job_options.h"
#include "report/excerpt.h"
#include "report/glyph.h"
#include "ui/json.h"
#include "ui/notices.h"

namespace rowdiff::ui {
namespace {

// The columns that have a partner, whether or not they are compared.
std::vector<ColumnPair> partners_of(const Options& options, const std::array<OpenSide, 2>& sides) {
  try {
    const ColumnOptions pairing{.map = options.columns.map, .by_position = options.columns.by_position};
    return pair_columns(sides[0].source->schema(), sides[1].source->schema(), pairing, false).pairing.columns;
  } catch (const Error&) {
    return {};  // the plan will tell
  }
}

std::array<OpenSide, 2> open_tables(const Options& options, Observer& observer, const std::stop_token& stop) {
  std::array<OpenSide, 2> sides = open_sides(options, observer, stop);
  for (const OpenSide& side : sides) {
    if (!side.source) {
      throw_no_table(side);
    }
  }
  return sides;
}

std::string side_as_json(const OpenSide& side) {
  const auto as_json = [](const Column& column) {
    return JsonObject().text("name", column.name).text("type", column.declared).json();
  };
  return JsonObject().raw("columns", json_array(side.source->schema().columns, as_json)).json();
}

// The first rows of a side.
class Sample {
 public:
  Sample(Source& source, const std::stop_token& stop) : width_(source.schema().columns.size()) {
    constexpr std::size_t kBytes = std::size_t{64} << 10;
    constexpr std::size_t kMostRows = 500;
    const std::vector<std::size_t>& key = source.schema().key;
    // In key order, both sides mostly show the same rows.
    const auto rows = source.read({.wanted = std::vector<bool>(width_, true),
                                   .key = key,
                                   .in_key_order = !key.empty() && source.ordering(key) == Ordering::indexed,
                                   .batch_bytes = kBytes});
    Batch batch;
    while (rows->read(batch, stop) && batch.rows.empty()) {
    }
    std::vector<Cell> cells(width_);
    Buffer scratch;
    for (const Row& row : std::span(batch.rows).first(std::min(batch.rows.size(), kMostRows))) {
      source.layout().split({&row, 1}, width_, cells.data(), scratch);
      for (std::size_t i = 0; i < width_; ++i) {
        values_.push_back(value_of(cells[i], source.schema().columns[i].kind));
      }
    }
  }

  bool tells_rows_apart(std::size_t column) const {
    std::unordered_set<std::string> seen;
    for (std::size_t i = column; i < values_.size(); i += width_) {
      if (!values_[i] || !seen.insert(*values_[i]).second) {
        return false;
      }
    }
    return !seen.empty();
  }

  // By column.
  std::string json() const {
    constexpr std::size_t kRows = 3;
    constexpr std::size_t kWidth = 40;
    std::vector<std::vector<std::string>> columns(width_);
    for (std::size_t i = 0; i < std::min(values_.size(), kRows * width_); ++i) {
      columns[i % width_].push_back(values_[i] ? json_string(printable(shortened(*values_[i], kWidth)))
                                               : "null");
    }
    return json_array(columns, [](const auto& column) { return json_array(column, std::identity()); });
  }

 private:
  static std::optional<std::string> value_of(Cell cell, Kind kind) {
    if (cell.null()) {
      return std::nullopt;
    }
    cell.tag = kind == Kind::binary ? Tag::blob : cell.tag;
    Buffer scratch;
    return std::string(spelled(cell, scratch));
  }

  std::size_t width_;
  std::vector<std::optional<std::string>> values_;  // row after row
};

bool is_named_like_a_key(const ColumnPair& column) {
  const std::string name = loose_name(column.a.name);
  return column.index_a == 0 || name.ends_with("id") || name.ends_with("key") || name.ends_with("code");
}

}  // namespace

std::string preview_columns(const Options& options, const std::stop_token& stop) {
  Notices notices;
  std::array<OpenSide, 2> sides = open_tables(options, notices, stop);
  const auto as_json = [](const ColumnPair& pair) {
    return fmt::format("[{},{}]", pair.index_a, pair.index_b);
  };
  JsonObject preview;
  preview.raw("sides", json_array(sides, side_as_json));
  preview.raw("partners", json_array(partners_of(options, sides), as_json));
  try {
    check_values(options);
    const Summary plan =
        Comparison(options, std::move(sides), share_out(options.resources), notices).describe_plan();
    const auto ignored = [](const SideSummary& side) {
      return json_array(side.ignored_columns, json_string);
    };
    preview.list("key", plan.whole_row_key ? std::vector<std::string>() : plan.key);
    preview.raw("ignored", fmt::format("[{},{}]", ignored(plan.a), ignored(plan.b)));
  } catch (const Error& refusal) {
    preview.raw("refusal", failure_json(refusal));
  }
  return preview.list("notices", notices.take()).json();
}

std::string preview_rows(const Options& options, const std::stop_token& stop) {
  Observer deaf;
  const std::array<OpenSide, 2> sides = open_tables(options, deaf, stop);
  const Sample a(*sides[0].source, stop);
  const Sample b(*sides[1].source, stop);
  JsonObject preview;
  for (const ColumnPair& column : partners_of(options, sides)) {
    if (is_named_like_a_key(column) && a.tells_rows_apart(column.index_a) &&
        b.tells_rows_apart(column.index_b)) {
      preview.text("likelyKey", column.a.name);
      break;
    }
  }
  return preview.raw("values", fmt::format("[{},{}]", a.json(), b.json())).json();
}

}  // namespace rowdiff::ui
