#include "db/dialects/postgresql_records.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "base/find.h"
#include "base/strings.h"
#include "db/row_writer.h"

// A record is its values as the server prints them, with a separator between them and a mark for NULL.
// Quoting would cost the server a sixth of its time, so both are random instead; a value that held the
// separator all the same would end in an error. A piece is the mark, + or . for a record's last piece, and
// hex digits.
namespace rowdiff::db {
namespace {

constexpr std::size_t kLongestRecord = 2048;  // in the database's encoding, which UTF-8 can exceed fourfold
constexpr std::size_t kPieceBytes = 2048;
constexpr std::size_t kSeparatorSize = 7;
constexpr std::size_t kMarkSize = 13;
constexpr std::size_t kFetchBytes = std::size_t{2} << 20;
constexpr std::size_t kFewestRows = 512;
constexpr std::size_t kMostRows = 4096;
constexpr std::size_t kMostGatheredBytes = std::size_t{128} << 20;
constexpr std::size_t kMostJoinedBytes = std::size_t{8} << 20;

// The first byte is not among the others, so two tokens cannot overlap.
std::string random_token(char first, std::size_t size) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  thread_local std::mt19937_64 random = [] {
    std::random_device device;
    std::seed_seq seeds{device(), device(), device(), device()};
    return std::mt19937_64(seeds);
  }();
  std::string token(1, first);
  while (token.size() < size) {
    token += kLetters[random() % kLetters.size()];
  }
  return token;
}

std::string literal(const std::string& token) {
  return fmt::format("E'\\{:03o}{}'", int{token[0]}, token.substr(1));
}

[[noreturn]] void throw_garbled() { throw Error("a row arrived garbled", "run the comparison again"); }

// Has the server make records, and takes them apart.
class Records {
 public:
  explicit Records(const Scan& scan) : fields_(scan.fields()) {}

  std::string separator_sql() const { return literal(separator_); }
  std::string mark_sql() const { return literal(mark_); }

  // A query with the column `record`.
  std::string select(const Scan& scan) const {
    constexpr std::size_t kValuesPerCall = 49;  // a function takes a hundred arguments
    // concat_ws() skips a NULL at no cost, where a cast to text would be dear.
    std::vector<std::string> parts = scan.values();
    for (std::string& part : parts) {
      part = part.ends_with("::text")
                 ? fmt::format("coalesce({}, {})", part, mark_sql())
                 : fmt::format("{0}, CASE WHEN {0} IS NULL THEN {1} END", part, mark_sql());
    }
    std::vector<std::string> calls;
    for (std::size_t at = 0; at < parts.size(); at += kValuesPerCall) {
      calls.push_back(fmt::format(
          "concat_ws({}, {})", separator_sql(),
          joined(std::span(parts).subspan(at, std::min(kValuesPerCall, parts.size() - at)), ", ")));
    }
    return fmt::format("SELECT {} AS record{}", joined(calls, " || " + separator_sql() + " || "),
                       scan.clauses());
  }

  bool is_piece(std::string_view text) const {
    return starts_with_mark(text) && text.size() > kMarkSize && text[kMarkSize] != separator_[0];
  }

  // Writes the record at `start` of padded text, which it ends if it is the `last`. Returns the next start.
  std::size_t write(std::string_view text, std::size_t start, bool last, RowWriter& writer) const {
    for (const Field& field : fields_) {
      if (!field.fetched()) {
        writer.add_null();
        continue;
      }
      if (start > text.size()) {
        throw_garbled();
      }
      const std::size_t end = value_end(text, start);
      const std::string_view value = text.substr(start, end - start);
      const bool null = value.size() == kMarkSize && starts_with_mark(value);
      null ? writer.add_null() : write_value(field, value, writer);
      start = end + kSeparatorSize;
    }
    if (last != (start > text.size())) {
      throw_garbled();
    }
    writer.end_row();
    return start;
  }

 private:
  // Both compare a constant number of bytes, which takes no call.
  bool starts_with_mark(std::string_view text) const {
    return text.size() >= kMarkSize && std::memcmp(text.data(), mark_.data(), kMarkSize) == 0;
  }

  std::size_t value_end(std::string_view text, std::size_t start) const {
    const char* const end = text.data() + text.size();
    const char* at = text.data() + start;
    while ((at = find_any(at, end, separator_[0])) != end &&
           (static_cast<std::size_t>(end - at) < kSeparatorSize ||
            std::memcmp(at, separator_.data(), kSeparatorSize) != 0)) {
      ++at;
    }
    return static_cast<std::size_t>(at - text.data());
  }

  static void write_value(const Field& field, std::string_view value, RowWriter& writer) {
    // Up to so many characters without an exponent, the server's shortest spelling is ours.
    constexpr std::size_t kPlainDouble = 15;
    switch (field.kind) {
      case Kind::boolean: writer.add_boolean(value == "t"); break;
      case Kind::float32: writer.add_float_text<float>(value); break;
      case Kind::float64:
        value.size() <= kPlainDouble&& value.find('e') == std::string_view::npos
            ? writer.add_bytes(value)
            : writer.add_float_text<double>(value);
        break;
      case Kind::binary: writer.add_hex(value.substr(2)); break;
      default: field.wire == Wire::plain ? writer.add_bytes(value) : writer.add(field, value);
    }
  }

  std::vector<Field> fields_;
  std::string separator_ = random_token('\1', kSeparatorSize);
  std::string mark_ = random_token('\2', kMarkSize);
};

class RecordCursor final : public Cursor {
 public:
  RecordCursor(Connection& connection, const Scan& scan)
      : connection_(connection), records_(scan), batch_bytes_(scan.batch_bytes) {
    connection_.execute(fmt::format(
        "DECLARE records NO SCROLL CURSOR FOR SELECT coalesce(piece, record) FROM ({0} OFFSET 0) r LEFT JOIN "
        "LATERAL (SELECT {3} || CASE WHEN start + {2} > length(bytes) THEN '.' ELSE '+' END || encode(substr("
        "bytes, start, {2}), 'hex') AS piece FROM convert_to(record, pg_client_encoding()) bytes, "
        "generate_series(1, length(bytes), {2}) start WHERE octet_length(record) > {1} OFFSET 0) p ON true",
        records_.select(scan), kLongestRecord, kPieceBytes, records_.mark_sql()));
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, batch_bytes_);
    while (!writer.full() && (next_ < texts_.rows.size() || refill())) {
      Cell text;
      PackedLayout().split(std::span(texts_.rows).subspan(next_++, 1), 1, &text, scratch_);
      take(text.text(), writer);
    }
    return writer.finish();
  }

 private:
  bool refill() {
    while (!ended_ && !(portion_ && portion_->fetch(texts_))) {
      next_portion();
    }
    next_ = 0;
    portion_rows_ += texts_.rows.size();
    portion_bytes_ += texts_.payloads.size();
    return !ended_;
  }

  void next_portion() {
    portion_.reset();
    if (portion_rows_ < asked_rows_) {
      ended_ = true;
      connection_.execute("CLOSE records");
      if (!pieces_.empty()) {
        throw_garbled();
      }
      return;
    }
    asked_rows_ = std::clamp(kFetchBytes * portion_rows_ / (portion_bytes_ + 1), kFewestRows, kMostRows);
    portion_rows_ = portion_bytes_ = 0;
    portion_ = connection_.open({.sql = fmt::format("FETCH {} FROM records", asked_rows_),
                                 .fields = {{.name = "record", .max_bytes = 4 * kLongestRecord}},
                                 .batch_bytes = batch_bytes_});
  }

  void take(std::string_view text, RowWriter& writer) {
    if (!records_.is_piece(text)) {
      records_.write(text, 0, true, writer);
      return;
    }
    append_from_hex(text.substr(kMarkSize + 1), pieces_);
    if (text[kMarkSize] == '.') {
      records_.write(pieces_.view(), 0, true, writer);
      pieces_.clear();
    }
  }

  Connection& connection_;
  Records records_;
  std::size_t batch_bytes_;
  std::unique_ptr<Cursor> portion_;  // the result of one FETCH
  std::size_t asked_rows_ = 0;
  std::size_t portion_rows_ = 0;
  std::size_t portion_bytes_ = 0;
  Batch texts_;
  std::size_t next_ = 0;
  bool ended_ = false;
  Buffer pieces_;
  Buffer scratch_;
};

class JoinedCursor final : public Cursor {
 public:
  explicit JoinedCursor(const Scan& scan) : records_(scan), batch_bytes_(scan.batch_bytes) {}

  // The limits on the number and length of the records bound what the server gathers.
  bool load(Connection& connection, const Scan& scan) {
    const std::uint64_t most_rows = 2 * scan.expected_rows;
    const std::string sql = fmt::format(
        "SELECT * FROM (SELECT count(*), string_agg(CASE WHEN octet_length(record) <= {3} THEN record END, "
        "{1}) FROM ({0} LIMIT {2}) r HAVING count(*) < {2} AND coalesce(max(octet_length(record)), 0) <= "
        "{3}) "
        "j WHERE coalesce(octet_length(string_agg), 0) <= {4}",
        records_.select(scan), records_.separator_sql(), most_rows, kMostGatheredBytes / most_rows,
        kMostJoinedBytes);
    const auto result = connection.open(
        {.sql = sql, .fields = {{.name = "count"}, {.name = "records"}}, .batch_bytes = batch_bytes_});
    if (!result->fetch(result_)) {
      return false;
    }
    std::array<Cell, 2> cells;
    PackedLayout().split(result_.rows, cells.size(), cells.data(), scratch_);
    rows_left_ = count_in(std::string(cells[0].text())).value();
    text_ = cells[1].text();
    return true;
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, batch_bytes_);
    while (!writer.full() && rows_left_ > 0) {
      start_ = records_.write(text_, start_, --rows_left_ == 0, writer);
    }
    return writer.finish();
  }

 private:
  Records records_;
  std::size_t batch_bytes_;
  Batch result_;
  Buffer scratch_;
  std::string_view text_;
  std::size_t start_ = 0;
  std::uint64_t rows_left_ = 0;
};

}  // namespace

std::unique_ptr<Cursor> read_records(Connection& connection, const Scan& scan) {
  return std::make_unique<RecordCursor>(connection, scan);
}

// glibc keeps twice as much free memory as the largest block that was freed.
void prepare_for_joined_records(Connection& connection) {
  connection.execute(
      fmt::format("SELECT octet_length(repeat(repeat(' ', 1024), {}))", 12 * kJoinedBytes / 1024));
}

std::unique_ptr<Cursor> read_joined_records(Connection& connection, const Scan& scan) {
  auto cursor = std::make_unique<JoinedCursor>(scan);
  return cursor->load(connection, scan) ? std::move(cursor) : nullptr;
}

}  // namespace rowdiff::db
