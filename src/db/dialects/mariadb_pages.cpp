#include "db/dialects/mariadb_pages.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/strings.h"
#include "row/packed_layout.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kPageBytes = std::size_t{8} << 20;
constexpr std::size_t kMostPageRows = 16'384;
constexpr std::size_t kFirstMeasuredRows = 16;
constexpr std::size_t kWidestUnmeasuredRow = 4096;
constexpr std::size_t kShortValue = 128;
constexpr std::size_t kLongestInPage = 16'384;

// Whether a literal can name each value exactly, and compares with the column as its index sorts.
bool can_seek(const SqlColumn& column) {
  return column.column.kind != Kind::float32 && column.column.kind != Kind::float64 && column.type != "set";
}

bool is_string(const SqlColumn& column) {
  const Kind kind = column.column.kind;
  return kind == Kind::text || kind == Kind::padded_text || kind == Kind::binary;
}

// Strings go by their stored bytes, which need not survive a trip through UTF-8. Enums sort by their number.
std::string seek_value(const SqlColumn& column) {
  if (is_string(column)) {
    return fmt::format("HEX({})", column.reference);
  }
  return column.type == "enum" ? fmt::format("CONCAT({} + 0)", column.reference) : column.value;
}

std::string seek_literal(const SqlColumn& column, std::string_view value) {
  if (is_string(column)) {
    const std::string& collation = column.collation;
    return collation.empty() ? fmt::format("X'{}'", value)
                             : fmt::format("_{} X'{}' COLLATE {}", collation.substr(0, collation.find('_')),
                                           value, collation);
  }
  const bool number =
      column.column.kind == Kind::integer || column.column.kind == Kind::decimal || column.type == "enum";
  return number ? std::string(value) : enclosed(value, '\'');
}

std::string is_after(const SqlColumn& column, const std::string& literal) {
  if (column.type != "enum") {
    return fmt::format("{} > {}", column.reference, literal);
  }
  // An index is sought for equal enums only.
  std::vector<std::string> later{"NULL"};
  const std::size_t most_members = std::ranges::count(column.column.declared, ',') + 1;
  for (std::size_t member = std::stoul(literal) + 1; member <= most_members; ++member) {
    later.push_back(std::to_string(member));
  }
  return fmt::format("{} IN ({})", column.reference, joined(later, ", "));
}

class PageCursor final : public Cursor {
 public:
  PageCursor(Connection& connection, const Scan& scan, const UniqueKey& key)
      : connection_(connection), scan_(scan), key_(key), values_(scan.values()), fields_(scan.fields()) {
    std::vector<std::string> order;
    for (const std::size_t i : key.columns) {
      const SqlColumn& column = scan.relation.columns[i];
      order.push_back(column.reference);
      const std::string value = seek_value(column);
      key_cells_.push_back(scan.wanted[i] && value == column.value ? i : fields_.size());
      if (key_cells_.back() != i) {
        values_.push_back(value);
        fields_.push_back(value == column.value
                              ? column.field()
                              : Field{.name = column.column.name, .max_bytes = 2 * column.max_bytes});
      }
    }
    order_ = joined(order, ", ");
    choose_measured_fields();
  }

  bool fetch(Batch& batch) override {
    while (!page_ || !page_->fetch(batch)) {
      page_.reset();
      if (page_rows_ < limit_) {
        return false;
      }
      open_page();
    }
    page_rows_ += batch.rows.size();
    remember_key(batch.rows.back());
    drop_extra_cells(batch);
    return true;
  }

 private:
  // Where declared sizes allow only small pages, the server is asked for the real ones.
  void choose_measured_fields() {
    const auto bound = [](const Field& field) { return field.max_bytes == 0 ? kPageBytes : field.max_bytes; };
    std::size_t declared = 0;
    for (const Field& field : fields_) {
      declared += field.fetched() ? bound(field) : 0;
    }
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (!fields_[i].fetched()) {
        continue;
      }
      if (declared > kWidestUnmeasuredRow && bound(fields_[i]) > kShortValue && i < scan_.wanted.size()) {
        measured_.push_back(i);
      } else {
        unmeasured_bytes_ += std::min(bound(fields_[i]), kLongestInPage);
      }
    }
    next_limit_ = measured_.empty() ? most_rows() : kFirstMeasuredRows;
  }

  std::size_t most_rows() const {
    return std::clamp<std::size_t>(kPageBytes / unmeasured_bytes_, 1, kMostPageRows);
  }

  std::string clauses() const {
    Scan rest = scan_;
    if (!after_.empty()) {
      rest.condition = rest.condition.empty() ? after_ : fmt::format("({}) AND ({})", rest.condition, after_);
    }
    return fmt::format(" FROM {} FORCE INDEX ({}){} ORDER BY {} LIMIT {}", scan_.relation.from,
                       enclosed(key_.index, '`'), rest.where_clause(), order_, limit_);
  }

  void open_page() {
    limit_ = next_limit_;
    page_rows_ = 0;
    Select page{.fields = fields_, .batch_bytes = scan_.batch_bytes};
    if (!measured_.empty()) {
      // A byte of the column's character set is at most three of UTF-8.
      const std::size_t longest = fit_page();
      for (const std::size_t i : measured_) {
        page.fields[i].max_bytes = longest > kLongestInPage ? 0 : (3 * longest) + kShortValue;
      }
    }
    page.sql = "SELECT " + joined(values_, ", ") + clauses();
    page_ = connection_.open(page);
  }

  // Lowers the limit until the page fits, and returns the most that the measured values of one row take.
  std::size_t fit_page() {
    std::vector<std::string> lengths;
    lengths.reserve(measured_.size());
    for (const std::size_t i : measured_) {
      lengths.push_back(fmt::format("IFNULL(OCTET_LENGTH({}), 0)", scan_.relation.columns[i].reference));
    }
    while (true) {
      const TextRow sizes =
          connection_
              .execute(fmt::format("SELECT SUM(size), MAX(size) FROM (SELECT {} AS size{}) page",
                                   joined(lengths, " + "), clauses()))
              .at(0);
      const std::size_t total = count_in(sizes[0]).value_or(0);
      if (total <= kPageBytes || limit_ == 1) {
        next_limit_ = std::clamp<std::size_t>(limit_ * (kPageBytes / 2) / (total + 1), 1,
                                              std::min(4 * limit_, most_rows()));
        return count_in(sizes[1]).value_or(0);
      }
      limit_ = std::max<std::size_t>(limit_ * (kPageBytes / 2) / total, 1);
    }
  }

  // (a, b) > (x, y) would scan the index from its start.
  void remember_key(const Row& last) {
    cells_.resize(fields_.size());
    PackedLayout().split({&last, 1}, cells_.size(), cells_.data(), scratch_);
    std::vector<std::string> choices;
    std::string same_so_far;
    for (std::size_t part = 0; part < key_cells_.size(); ++part) {
      const SqlColumn& column = scan_.relation.columns[key_.columns[part]];
      const std::string literal = seek_literal(column, cells_[key_cells_[part]].text());
      choices.push_back(same_so_far + is_after(column, literal));
      same_so_far += fmt::format("{} = {} AND ", column.reference, literal);
    }
    after_ = joined(choices, " OR ");
  }

  void drop_extra_cells(Batch& batch) {
    const std::size_t kept = scan_.wanted.size();
    if (kept == fields_.size()) {
      return;
    }
    for (Row& row : batch.rows) {
      PackedLayout().split({&row, 1}, kept, cells_.data(), scratch_);
      row.payload_size = cells_[kept - 1].data + cells_[kept - 1].size - row.payload_data;
    }
  }

  Connection& connection_;
  const Scan scan_;
  const UniqueKey& key_;
  std::vector<std::string> values_;
  std::vector<Field> fields_;           // the scan's, then those that only the next page needs
  std::vector<std::size_t> key_cells_;  // places in `fields_`
  std::vector<std::size_t> measured_;   // the same
  std::size_t unmeasured_bytes_ = 1;
  std::string order_;
  std::string after_;
  std::unique_ptr<Cursor> page_;
  std::size_t page_rows_ = 0;
  std::size_t limit_ = 0;
  std::size_t next_limit_ = 0;
  std::vector<Cell> cells_;
  Buffer scratch_;
};

}  // namespace

const UniqueKey* paging_key(const Scan& scan) {
  const Relation& relation = scan.relation;
  const auto pageable = [&](const UniqueKey& key) {
    return key.ordered &&
           std::ranges::all_of(key.columns, [&](std::size_t i) { return can_seek(relation.columns[i]); });
  };
  if (!scan.order.empty()) {
    const UniqueKey* const key = index_in_order(relation, scan.order);
    return key != nullptr && pageable(*key) ? key : nullptr;
  }
  const auto found = std::ranges::find_if(relation.keys, pageable);
  return found == relation.keys.end() ? nullptr : &*found;
}

std::unique_ptr<Cursor> read_pages(Connection& connection, const Scan& scan, const UniqueKey& key) {
  return std::make_unique<PageCursor>(connection, scan, key);
}

}  // namespace rowdiff::db
