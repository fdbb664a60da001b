#pragma once

#include <array>
#include <string>
#include <vector>

#include "merge/difference.h"
#include "row/pairing.h"
#include "sort/block_file.h"

// A part is what one shard found, in the records of a dump:
//
//   header  text: the plan's fingerprint; varint: the shard
//   blocks  one row for each difference, in key order
//   index   just one record, the last: the totals, as varints
//
// A row's cells are its position, what it is, and then A's and B's cell of each compared column in turn.
// The position is a u64, the rows of both sides that precede it in the shard. What it is, is varints: twice
// its kind, plus one if its key repeats, and then the changed columns.
namespace rowdiff::shard {

inline constexpr FileKind kPart{
    .magic = "\x89RPART\r\n", .version = 1, .noun = "part", .maker = "rowdiff shard run"};

// What a shard saw of one side, its own rows or not.
struct SideReading {
  std::uint64_t digest = 0;  // the same in all shards that read the same file; zero for a database
  std::uint64_t rows = 0;
  std::uint64_t kept = 0;
};

// What the differences do not tell. The arrays are by side.
struct Totals {
  std::uint64_t equal = 0;
  std::uint64_t changed = 0;
  std::array<std::uint64_t, 2> unpaired{};
  std::array<std::uint64_t, 2> duplicate_keys{};
  std::array<std::uint64_t, 2> fetched{};
  std::uint64_t by_checksums = 0;  // shards that used them
  std::uint64_t ruled_out = 0;
  std::uint64_t spilled_bytes = 0;
  std::uint64_t rechecked = 0;
  std::uint64_t settled = 0;
  std::vector<std::uint64_t> forgiven;  // by column outside the key

  std::uint64_t rows() const { return (2 * (equal + changed)) + unpaired[0] + unpaired[1]; }
  std::uint64_t differences() const { return changed + unpaired[0] + unpaired[1]; }
  void add(const Totals& other);
};

// A part's last record.
struct Outcome {
  Totals totals;
  std::array<SideReading, 2> readings;
  std::uint64_t started = 0;  // seconds since 1970

  void encode(Buffer& out) const;
};

struct PartHeader {
  std::string plan;
  std::uint64_t shard = 0;

  void encode(Buffer& out) const;
};

// Appends the packed row of a difference, with its position in its slice.
void pack_difference(const Difference& difference, const Pairing& pairing, Buffer& out);

std::uint64_t position_of(const char* row);
void set_position(char* row, std::uint64_t position);

// Takes the rows of a part apart. It belongs to one thread.
class DifferenceReader {
 public:
  // The pairing outlives it.
  explicit DifferenceReader(const Pairing& pairing);

  // Valid until the next call. `rows_before` is the position. Throws MalformedDump.
  const Difference& read(const Row& row) { return read(row, pairing_.columns.size()); }
  // The same, with only the cells of the key.
  const Difference& read_key(const Row& row) { return read(row, pairing_.key_size); }

 private:
  const Difference& read(const Row& row, std::size_t columns);

  const Pairing& pairing_;
  std::vector<Cell> stored_;
  std::array<std::vector<Cell>, 2> cells_;
  std::vector<std::uint32_t> changed_;
  Difference difference_;
};

// A part whose first and last records are sound.
class Part {
 public:
  // Throws Error for anything else.
  Part(const std::string& path, const std::stop_token& stop);

  const PartHeader& header() const { return header_; }
  const Outcome& outcome() const { return outcome_; }
  // Tells it from other parts of the same shard.
  std::uint64_t checksum() const { return checksum_; }
  // Its rows have no keys. It may outlive this.
  std::unique_ptr<RowStream> read(const Pairing& pairing) const {
    return file_.read(stored_columns(pairing));
  }

  static std::size_t stored_columns(const Pairing& pairing) { return 2 + (2 * pairing.columns.size()); }

 private:
  BlockFile file_;
  PartHeader header_;
  Outcome outcome_;
  std::uint64_t checksum_ = 0;
};

}  // namespace rowdiff::shard
