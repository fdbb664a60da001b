#include <fmt/format.h>

#include "db/checksum_sql.h"

namespace rowdiff::db {
namespace {

// `text` has a point.
std::string without_last_zeros(const std::string& text) {
  return fmt::format("TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {}))", text);
}

std::string in_utf8(const std::string& value) { return fmt::format("CONVERT({} USING utf8mb4)", value); }

// As text a FLOAT has six digits, and a DOUBLE(m,n) has n decimals. The sum has no negative zero.
std::string floating(const std::string& value) { return fmt::format("(CAST({} AS DOUBLE) + 0e0)", value); }

class MariadbChecksums final : public ChecksumSql {
 public:
  explicit MariadbChecksums(const ChecksumTerms& terms)
      : terms_(terms), twins_(terms.partner.engine == Engine::mariadb) {}

  std::string preparation(const Relation& /*relation*/) const override { return {}; }

  // SHA-1 is the faster here, but PostgreSQL lacks it. CONV gives text, which would be summed as a double.
  // A record above max_allowed_packet is NULL, which the sum would skip.
  std::string row_hash(SpelledColumns row) const override {
    return fmt::format("IFNULL(CAST(CONV(LEFT({}({}), 16), 16, -10) AS SIGNED), {})", twins_ ? "SHA1" : "MD5",
                       record(row, {fmt::format("'{}|'", terms_.salt)}), terms_.unmatched);
  }

  std::string key_hash(SpelledColumns key) const override {
    return twins_ ? fmt::format("(CRC32({}) & {})", record(key, {}), kLargestKeyHash)
                  : fmt::format("CAST(CONV(LEFT(MD5({}), 7), 16, 10) AS SIGNED)", record(key, {}));
  }

  std::string as_bigint(const std::string& integer) const override { return integer; }

  std::string place_among(const std::string& integer, std::span<const std::int64_t> bounds) const override {
    return fmt::format("INTERVAL({},{})", integer, fmt::join(bounds, ","));
  }

  // MariaDB gets INTERVAL wrong when it pushes a condition into a union or a grouped query. It leaves one
  // with RAND() where it is.
  std::string in_odd_place(const std::string& integer, std::span<const std::int64_t> bounds) const override {
    return ChecksumSql::in_odd_place(integer, bounds) + " + 0 * RAND()";
  }

  std::string random() const override { return "RAND()"; }

  std::string each_row(const std::string& position, const std::string& hash,
                       const std::string& clauses) const override {
    return fmt::format("SELECT {} AS p, {} AS h{}", position, hash, clauses);
  }

  // A digest, since only the start of a long key is sorted by. The limit has narrow rows stored first, and
  // sorting those takes half the time of grouping in an indexed temporary table.
  std::string each_key(const std::string& position, const std::string& hash, SpelledColumns key,
                       const std::string& clauses) const override {
    return fmt::format(
        "SELECT SQL_BIG_RESULT MIN(p) AS p, SUM(h) AS h, COUNT(*) AS n FROM (SELECT {} AS p, {} AS h, "
        "UNHEX(SHA1({})) AS k{} LIMIT 18446744073709551615) keyed GROUP BY k",
        position, hash, record(key, {fmt::format("'{}|'", terms_.salt)}), clauses);
  }

 private:
  // Only the column's own NULL is written as empty. One that a function gives up with spoils the record.
  std::string record(SpelledColumns columns, std::vector<std::string> parts) const {
    for (const auto& [column, spelling, sized] : columns) {
      const std::string value = spelled(column, spelling);
      const bool keeps_null = spelling != Spelling::undashed && spelling != Spelling::unpadded;
      const auto unless_null = [&, &reference = column.reference](const std::string& text) {
        return keeps_null ? fmt::format("IF({} <=> NULL, '', {})", reference, text) : text;
      };
      parts.push_back(sized ? unless_null("OCTET_LENGTH(" + value + ")") + ", ':', " + unless_null(value)
                            : unless_null(value) + ", '|'");
    }
    return fmt::format("CONCAT({})", fmt::join(parts, ", "));
  }

  std::string spelled(const SqlColumn& column, Spelling spelling) const {
    const std::string& value = column.reference;
    // The sum loses ZEROFILL's zeros, and makes a number of bits.
    std::string number = fmt::format("CONCAT({} + 0)", value);
    switch (spelling) {
      case Spelling::usual: break;
      case Spelling::with_scale: return number;
      case Spelling::as_decimal:
        return fmt::format("IF(ABS({0}) < 1e15, CONCAT({0}), 'u{1}')", floating(value), terms_.unmatched);
      case Spelling::as_timestamp: return timestamp(value);
      case Spelling::as_bytes: return fmt::format("REPLACE({}, '-', '')", in_utf8(value));
      case Spelling::undashed:
        return fmt::format("IFNULL(LOWER(REPLACE(RTRIM({}), '-', '')), '')", in_utf8(value));
      case Spelling::unpadded: return fmt::format("IFNULL(RTRIM({}), '')", in_utf8(value));
    }
    switch (column.column.kind) {
      case Kind::integer: return number;
      case Kind::decimal:
        return fmt::format("IF(LOCATE('.', {0}), {1}, {0})", number, without_last_zeros(number));
      case Kind::float32:
      case Kind::float64: return fmt::format("CONCAT({})", floating(value));
      case Kind::padded_text: return fmt::format("RTRIM({})", in_utf8(value));
      case Kind::binary: return fmt::format("LOWER(HEX({}))", value);
      case Kind::date: return fmt::format("CONCAT({})", value);
      case Kind::time: return without_last_zeros(fmt::format("CAST({} AS TIME(6))", value));
      case Kind::timestamp:
      case Kind::instant: return timestamp(value);
      default: return in_utf8(value);
    }
  }

  // February 30 is compared as text, so its zeros count.
  std::string timestamp(const std::string& value) const {
    return fmt::format("IF(DAY({0}) > DAY(LAST_DAY({0})), 'u{1}', {2})", value, terms_.unmatched,
                       without_last_zeros(fmt::format("CAST({} AS DATETIME(6))", value)));
  }

  ChecksumTerms terms_;
  bool twins_;  // the other side has the same hash functions
};

}  // namespace

std::unique_ptr<ChecksumSql> mariadb_checksums(const ChecksumTerms& terms) {
  return std::make_unique<MariadbChecksums>(terms);
}

}  // namespace rowdiff::db
