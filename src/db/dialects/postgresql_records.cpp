#include "db/dialects/postgresql_records.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <random>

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

// The first byte is not among the others, so two tokens cannot overlap.
std::string random_token(char first, std::size_t size) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  std::random_device random;
  std::string token(1, first);
  while (token.size() < size) {
    token += kLetters[random() % kLetters.size()];
  }
  return token;
}

std::string literal(const std::string& token) {
  return fmt::format("E'\\{:03o}{}'", int{token[0]}, token.substr(1));
}

std::string record_sql(const Scan& scan, const std::string& separator, const std::string& mark) {
  constexpr std::size_t kValuesPerCall = 49;  // a function takes a hundred arguments
  // concat_ws() skips a NULL at no cost, where a cast to text would be dear.
  std::vector<std::string> parts = scan.values();
  for (std::string& part : parts) {
    part = part.ends_with("::text") ? fmt::format("coalesce({}, {})", part, mark)
                                    : fmt::format("{0}, CASE WHEN {0} IS NULL THEN {1} END", part, mark);
  }
  std::vector<std::string> calls;
  for (std::size_t at = 0; at < parts.size(); at += kValuesPerCall) {
    calls.push_back(
        fmt::format("concat_ws({}, {})", separator,
                    joined(std::span(parts).subspan(at, std::min(kValuesPerCall, parts.size() - at)), ", ")));
  }
  return fmt::format(
      "SELECT coalesce(piece, record) FROM (SELECT {0} AS record{1} OFFSET 0) r LEFT JOIN LATERAL (SELECT "
      "{4} || CASE WHEN start + {3} > length(bytes) THEN '.' ELSE '+' END || encode(substr(bytes, start, "
      "{3}), 'hex') AS piece FROM convert_to(record, pg_client_encoding()) bytes, generate_series(1, "
      "length(bytes), {3}) start WHERE octet_length(record) > {2} OFFSET 0) p ON true",
      joined(calls, " || " + separator + " || "), scan.clauses(), kLongestRecord, kPieceBytes, mark);
}

[[noreturn]] void throw_garbled() { throw Error("a row arrived garbled", "run the comparison again"); }

class RecordCursor final : public Cursor {
 public:
  RecordCursor(Connection& connection, const Scan& scan)
      : connection_(connection), fields_(scan.fields()), batch_bytes_(scan.batch_bytes) {
    connection_.execute("DECLARE records NO SCROLL CURSOR FOR " +
                        record_sql(scan, literal(separator_), literal(mark_)));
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

  // Both compare a constant number of bytes, which takes no call.
  bool starts_with_mark(std::string_view text) const {
    return text.size() >= kMarkSize && std::memcmp(text.data(), mark_.data(), kMarkSize) == 0;
  }

  std::size_t value_end(std::string_view record, std::size_t start) const {
    for (std::size_t at = start; (at = record.find(separator_[0], at)) != std::string_view::npos; ++at) {
      if (record.size() - at >= kSeparatorSize &&
          std::memcmp(&record[at], separator_.data(), kSeparatorSize) == 0) {
        return at;
      }
    }
    return record.size();
  }

  void take(std::string_view text, RowWriter& writer) {
    if (!starts_with_mark(text) || text.size() == kMarkSize || text[kMarkSize] == separator_[0]) {
      write_record(text, writer);
      return;
    }
    append_from_hex(text.substr(kMarkSize + 1), pieces_);
    if (text[kMarkSize] == '.') {
      write_record(pieces_.view(), writer);
      pieces_.clear();
    }
  }

  void write_record(std::string_view record, RowWriter& writer) const {
    std::size_t start = 0;
    for (const Field& field : fields_) {
      if (!field.fetched()) {
        writer.add_null();
        continue;
      }
      if (start > record.size()) {
        throw_garbled();
      }
      const std::size_t end = value_end(record, start);
      const std::string_view value = record.substr(start, end - start);
      value.size() == kMarkSize&& starts_with_mark(value) ? writer.add_null()
                                                          : write_value(field, value, writer);
      start = end + kSeparatorSize;
    }
    if (start <= record.size()) {
      throw_garbled();
    }
    writer.end_row();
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

  Connection& connection_;
  std::vector<Field> fields_;
  std::size_t batch_bytes_;
  std::string separator_ = random_token('\1', kSeparatorSize);
  std::string mark_ = random_token('\2', kMarkSize);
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

}  // namespace

std::unique_ptr<Cursor> read_records(Connection& connection, const Scan& scan) {
  return std::make_unique<RecordCursor>(connection, scan);
}

}  // namespace rowdiff::db
