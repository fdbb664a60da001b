#include "db/dialects/postgresql_records.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "db/row_writer.h"

// A record has a comma before each value. Text is a SQL literal or NULL; any other value is as the server
// prints it, or nothing for NULL. A piece is + and hex digits, or . and hex digits if it is a record's last.
namespace rowdiff::db {
namespace {

constexpr std::size_t kLongestRecord = 2048;  // in the database's encoding, which UTF-8 can exceed fourfold
constexpr std::size_t kPieceBytes = 2048;
constexpr std::size_t kFetchBytes = std::size_t{2} << 20;
constexpr std::size_t kFewestRows = 512;
constexpr std::size_t kMostRows = 4096;

std::string record_sql(const Scan& scan) {
  constexpr std::size_t kValuesPerCall = 50;  // a function takes a hundred arguments
  std::vector<std::string> parts = scan.values();
  for (std::string& part : parts) {
    part = part.ends_with("::text") ? fmt::format("',', quote_nullable({})", part) : "',', " + part;
  }
  std::vector<std::string> calls;
  for (std::size_t at = 0; at < parts.size(); at += kValuesPerCall) {
    calls.push_back("concat(" +
                    joined(std::span(parts).subspan(at, std::min(kValuesPerCall, parts.size() - at)), ", ") +
                    ")");
  }
  return fmt::format(
      "SELECT coalesce(piece, record) FROM (SELECT {0} AS record{1} OFFSET 0) r LEFT JOIN LATERAL (SELECT "
      "CASE WHEN "
      "start + {3} > length(bytes) THEN '.' ELSE '+' END || encode(substr(bytes, start, {3}), 'hex') AS "
      "piece FROM "
      "convert_to(record, pg_client_encoding()) bytes, generate_series(1, length(bytes), {3}) start WHERE "
      "octet_length(record) > {2} OFFSET 0) p ON true",
      joined(calls, " || "), scan.clauses(), kLongestRecord, kPieceBytes);
}

[[noreturn]] void throw_garbled() { throw Error("the driver garbled a row"); }

class RecordCursor final : public Cursor {
 public:
  RecordCursor(Connection& connection, const Scan& scan)
      : connection_(connection), fields_(scan.fields()), batch_bytes_(scan.batch_bytes) {
    connection_.execute("DECLARE records NO SCROLL CURSOR FOR " + record_sql(scan));
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, batch_bytes_);
    while (!writer.full() && (next_ < texts_.rows.size() || refill())) {
      Cell text;
      PackedLayout().split(std::span(texts_.rows).subspan(next_++, 1), 1, &text, unquoted_);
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
    if (text.starts_with(',')) {
      write_record(text, writer);
      return;
    }
    if (text.empty()) {
      throw_garbled();
    }
    append_from_hex(text.substr(1), pieces_);
    if (text[0] == '.') {
      write_record(pieces_.view(), writer);
      pieces_.clear();
    }
  }

  void write_record(std::string_view rest, RowWriter& writer) {
    for (const Field& field : fields_) {
      if (!field.fetched()) {
        writer.add_null();
        continue;
      }
      if (!rest.starts_with(',')) {
        throw_garbled();
      }
      rest.remove_prefix(1);
      if (rest.starts_with('\'') || rest.starts_with("E'")) {
        writer.add(field, take_literal(rest));
      } else {
        const std::string_view value = rest.substr(0, rest.find(','));
        rest.remove_prefix(value.size());
        write_printed(field, value, writer);
      }
    }
    if (!rest.empty()) {
      throw_garbled();
    }
    writer.end_row();
  }

  // Quotes inside are doubled, and so are backslashes, which bring the E.
  std::string_view take_literal(std::string_view& rest) {
    const bool backslashes = rest[0] == 'E';
    rest.remove_prefix(backslashes ? 2 : 1);
    std::size_t end = rest.find('\'');
    const std::size_t first_quote = end;
    while (end != std::string_view::npos && rest.substr(end).starts_with("''")) {
      end = rest.find('\'', end + 2);
    }
    if (end == std::string_view::npos) {
      throw_garbled();
    }
    const std::string_view text = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    if (!backslashes && end == first_quote) {
      return text;
    }
    unquoted_.clear();
    for (std::size_t at = 0; at < text.size(); at += text[at] == '\'' || text[at] == '\\' ? 2 : 1) {
      unquoted_.push_back(text[at]);
    }
    return unquoted_.view();
  }

  static void write_printed(const Field& field, std::string_view value, RowWriter& writer) {
    if (value.empty() || value == "NULL") {
      writer.add_null();
      return;
    }
    switch (field.kind) {
      case Kind::boolean: writer.add_boolean(value == "t"); break;
      case Kind::float32: writer.add_float_text<float>(value); break;
      case Kind::float64: writer.add_float_text<double>(value); break;
      case Kind::binary: writer.add_hex(value.substr(2)); break;
      default: writer.add_bytes(value);
    }
  }

  Connection& connection_;
  std::vector<Field> fields_;
  std::size_t batch_bytes_;
  std::unique_ptr<Cursor> portion_;  // the result of one FETCH
  std::size_t asked_rows_ = 0;
  std::size_t portion_rows_ = 0;
  std::size_t portion_bytes_ = 0;
  Batch texts_;
  std::size_t next_ = 0;
  bool ended_ = false;
  Buffer pieces_;
  Buffer unquoted_;
};

}  // namespace

std::unique_ptr<Cursor> read_records(Connection& connection, const Scan& scan) {
  return std::make_unique<RecordCursor>(connection, scan);
}

}  // namespace rowdiff::db
