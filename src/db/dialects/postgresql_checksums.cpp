#include <fmt/format.h>

#include <algorithm>

#include "base/strings.h"
#include "db/checksum_sql.h"
#include "db/literal.h"

namespace rowdiff::db {
namespace {

class PostgresqlChecksums final : public ChecksumSql {
 public:
  explicit PostgresqlChecksums(const ChecksumTerms& terms)
      : terms_(terms),
        twins_(terms.partner.engine == Engine::postgresql && terms.partner.encoding == terms.own.encoding),
        recodes_(!twins_ && terms.own.encoding != "UTF8" && terms.own.encoding != "SQL_ASCII") {}

  // A scan says nothing until it ends, so without the setting it would outlive a client that was killed.
  // Windows refuses the setting. The children of a table are read with it, but have their own indexes.
  std::string preparation(const Relation& relation) const override {
    const std::string has_children =
        relation.keys.empty()
            ? "false"
            : fmt::format("relhassubclass AND relkind <> 'p' FROM pg_class WHERE oid = {}::regclass",
                          text_literal(terms_.own, relation.from));
    return fmt::format(
        "SELECT (SELECT {})::int, (SELECT set_config(name, '1000', true) FROM pg_settings WHERE name = "
        "'client_connection_check_interval' AND version() !~* 'visual|msvc|mingw|windows')",
        has_children);
  }

  // The server's own hash takes half the time of MD5, but no other engine has it.
  std::string row_hash(SpelledColumns row) const override {
    if (twins_) {
      return fmt::format("hashtextextended({}, {})", record(row, {}), terms_.salt);
    }
    return fmt::format("('x' || left(md5({}), 16))::bit(64)::bigint",
                       in_utf8(record(row, {fmt::format("'{}|'", terms_.salt)})));
  }

  std::string key_hash(SpelledColumns key) const override {
    if (twins_) {
      return fmt::format("(hashtext({}) & {})", record(key, {}), kLargestKeyHash);
    }
    return fmt::format("('x' || left(md5({}), 7))::bit(28)::int", in_utf8(record(key, {})));
  }

  std::string as_bigint(const std::string& integer) const override { return integer + "::bigint"; }

  std::string place_among(const std::string& integer, std::span<const std::int64_t> bounds) const override {
    return fmt::format("width_bucket({}, '{{{}}}'::bigint[])", as_bigint(integer), fmt::join(bounds, ","));
  }

  std::string random() const override { return "random()"; }

  // Without OFFSET the planner expects a group for each key, and sorts the table.
  std::string each_row(const std::string& position, const std::string& hash,
                       const std::string& clauses) const override {
    return fmt::format("SELECT {} AS p, {} AS h{} OFFSET 0", position, hash, clauses);
  }

  std::string each_key(const std::string& position, const std::string& hash, SpelledColumns key,
                       const std::string& clauses) const override {
    return fmt::format("SELECT min({}) AS p, sum({}) AS h, count(*) AS n{} GROUP BY {}", position, hash,
                       clauses, record(key, {}));
  }

 private:
  std::string in_utf8(const std::string& text) const {
    return recodes_ ? fmt::format("convert_to({}, 'UTF8')", text) : text;
  }

  // concat() takes NULL for empty. Under another collation, different texts could hash and group as one.
  std::string record(SpelledColumns columns, std::vector<std::string> parts) const {
    constexpr std::size_t kPartsPerCall = 33;  // a function takes a hundred arguments
    for (const auto& [column, spelling, sized] : columns) {
      const std::string value = spelled(column, spelling);
      parts.push_back(sized
                          ? fmt::format("octet_length({}), ':', {}", in_utf8("(" + value + ")::text"), value)
                          : value + ", '|'");
    }
    std::vector<std::string> calls;
    for (std::size_t at = 0; at < parts.size(); at += kPartsPerCall) {
      const auto some = std::span(parts).subspan(at, std::min(kPartsPerCall, parts.size() - at));
      calls.push_back(fmt::format("concat({}) COLLATE \"C\"", fmt::join(some, ", ")));
    }
    return "(" + joined(calls, " || ") + ")";
  }

  std::string spelled(const SqlColumn& column, Spelling spelling) const {
    const std::string& value = column.value;
    switch (spelling) {
      case Spelling::usual: break;
      case Spelling::with_scale: return value;
      case Spelling::as_decimal:
        return fmt::format(
            "CASE WHEN abs({0}) >= 1e15 THEN 'u{1}' ELSE trim_scale({0}::text::numeric)::text END", value,
            terms_.unmatched);
      case Spelling::as_timestamp: return value + "::timestamp";
      case Spelling::as_bytes: return fmt::format("replace({}::text, '-', '')", value);
      case Spelling::undashed:
        return fmt::format("coalesce(lower(replace(rtrim({}::text COLLATE \"C\"), '-', '')), '')", value);
      case Spelling::unpadded: return fmt::format("coalesce(rtrim({}), '')", value);
    }
    switch (column.column.kind) {
      case Kind::boolean: return value + "::int";
      case Kind::integer: return column.wire == Wire::bit_digits ? bits(column.reference) : value;
      case Kind::decimal: return fmt::format("trim_scale({})", value);
      case Kind::float32:
      case Kind::float64: return floating(fmt::format("({}::float8 + 0)", value));
      case Kind::binary: return fmt::format("encode({}, 'hex')", value);
      case Kind::instant: return fmt::format("({} AT TIME ZONE 'UTC')", value);
      default: return value;
    }
  }

  // The 64th bit would be taken for a sign.
  std::string bits(const std::string& value) const {
    return fmt::format("CASE WHEN length({0}) >= 64 THEN 'u{1}' ELSE {0}::bigint::text END", value,
                       terms_.unmatched);
  }

  // MariaDB writes small numbers out in full, and no plus in an exponent.
  std::string floating(const std::string& value) const {
    if (terms_.partner.engine == Engine::postgresql) {
      return value;
    }
    return fmt::format(
        "CASE WHEN abs({0}) >= 1e-15 AND abs({0}) < 1e-4 THEN {0}::text::numeric::text ELSE "
        "replace({0}::text, '+', '') END",
        value);
  }

  ChecksumTerms terms_;
  bool twins_;    // the other side has the same hash functions, and the same bytes for the same text
  bool recodes_;  // text has to be hashed as the UTF-8 that it is read as
};

}  // namespace

std::unique_ptr<ChecksumSql> postgresql_checksums(const ChecksumTerms& terms) {
  return std::make_unique<PostgresqlChecksums>(terms);
}

}  // namespace rowdiff::db
