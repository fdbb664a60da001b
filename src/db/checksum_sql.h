#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "db/engine.h"
#include "db/relation.h"

namespace rowdiff::db {

// How a value becomes text for a hash. Every engine aims at the same text. Where they miss, rows are read
// that need not have been; but no spelling may give two different values one text.
enum class Spelling : std::uint8_t {
  // Booleans are 0 and 1, floats the shortest text of their double, and instants their wall clock in UTC.
  // Fractions have no zeros at their end, CHAR(n) has no padding, and bytes are lower-case hex digits.
  usual,
  with_scale,  // a decimal keeps its zeros
  as_decimal,  // a double only if it is too small to be rounded in its whole part
  as_timestamp,
  as_bytes,  // a uuid
  undashed,  // a uuid, or text that may be one: lower case and without dashes; NULL is empty
  unpadded,  // text without the spaces at its end; NULL is empty
};

struct SpelledColumn {
  const SqlColumn& column;
  Spelling spelling = Spelling::usual;
  // The text may be empty or hold a bar, so its size in bytes and a colon go before it. Otherwise a bar goes
  // after it. Either way the text and size of NULL are empty.
  bool sized = false;
};

using SpelledColumns = std::span<const SpelledColumn>;

struct ChecksumTerms {
  Syntax own;
  Syntax partner;
  std::int64_t salt = 0;  // the same on both sides
  // Random, and another on each side. It stands in for whatever cannot be spelled or hashed.
  std::int64_t unmatched = 0;
};

// A key's hash is from zero to this.
constexpr std::int64_t kLargestKeyHash = (std::int64_t{1} << 28) - 1;

// The pieces of checksum statements that differ between engines. Each is an expression unless it says else.
class ChecksumSql {
 public:
  virtual ~ChecksumSql() = default;

  // A statement that comes first, or nothing. Its one value is 1 if the table may have rows that its unique
  // indexes do not cover.
  virtual std::string preparation(const Relation& relation) const = 0;

  // Salted, of 64 bits, never NULL, and summed without loss.
  virtual std::string row_hash(SpelledColumns row) const = 0;
  // Only spreads rows over groups.
  virtual std::string key_hash(SpelledColumns key) const = 0;
  virtual std::string as_bigint(const std::string& integer) const = 0;
  // How many of the ascending bounds are at most `integer`.
  virtual std::string place_among(const std::string& integer, std::span<const std::int64_t> bounds) const = 0;
  // A condition: `place_among` is odd.
  virtual std::string in_odd_place(const std::string& integer, std::span<const std::int64_t> bounds) const {
    return place_among(integer, bounds) + " % 2 = 1";
  }
  // From 0 to 1, anew for each row.
  virtual std::string random() const = 0;

  // Queries with the columns p and h: the position and hash of each row. `clauses` start at FROM.
  virtual std::string each_row(const std::string& position, const std::string& hash,
                               const std::string& clauses) const = 0;
  // The same for each key, with the sum of its rows' hashes, and their number as n.
  virtual std::string each_key(const std::string& position, const std::string& hash, SpelledColumns key,
                               const std::string& clauses) const = 0;
};

std::unique_ptr<ChecksumSql> postgresql_checksums(const ChecksumTerms& terms);
std::unique_ptr<ChecksumSql> mariadb_checksums(const ChecksumTerms& terms);

}  // namespace rowdiff::db
