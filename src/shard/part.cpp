#include "shard/part.h"

#include <fmt/core.h>

#include "row/packed_layout.h"
#include "row/side_rows.h"
#include "rowdiff/error.h"

namespace rowdiff::shard {
namespace {

// In a packed row, after the one byte that gives its size.
constexpr std::size_t kPositionAt = 1;

// In the order in which they are stored.
template <class AnyTotals>
auto counts_in(AnyTotals& totals) {
  std::vector counts{&totals.equal,         &totals.changed,   &totals.by_checksums, &totals.ruled_out,
                     &totals.spilled_bytes, &totals.rechecked, &totals.settled};
  for (std::size_t side = 0; side < 2; ++side) {
    counts.insert(counts.end(),
                  {&totals.unpaired.at(side), &totals.duplicate_keys.at(side), &totals.fetched.at(side)});
  }
  for (auto& cells : totals.forgiven) {
    counts.push_back(&cells);
  }
  return counts;
}

template <class AnyOutcome>
auto numbers_in(AnyOutcome& outcome) {
  auto numbers = counts_in(outcome.totals);
  for (auto& reading : outcome.readings) {
    numbers.insert(numbers.end(), {&reading.digest, &reading.rows, &reading.kept});
  }
  numbers.push_back(&outcome.started);
  return numbers;
}

Outcome decode_outcome(std::string_view body) {
  DumpCursor cursor(body);
  Outcome outcome;
  outcome.totals.forgiven.resize(cursor.number_below(kMaxColumns));
  for (std::uint64_t* const number : numbers_in(outcome)) {
    *number = cursor.number();
  }
  return outcome;
}

PartHeader decode_part_header(std::string_view body) {
  DumpCursor cursor(body);
  return {.plan = cursor.text(), .shard = cursor.number()};
}

std::unique_ptr<Input> regular_input(const std::string& path) {
  auto input = std::make_unique<Input>(path);
  if (!input->regular()) {
    throw Error(fmt::format("{}: a part has to be a file", input->name()),
                "every part is checked before any is read, so save it first");
  }
  return input;
}

}  // namespace

void Totals::add(const Totals& other) {
  forgiven.resize(other.forgiven.size());
  const auto own = counts_in(*this);
  const auto more = counts_in(other);
  for (std::size_t i = 0; i < own.size(); ++i) {
    *own[i] += *more[i];
  }
}

void Outcome::encode(Buffer& out) const {
  append_varint(out, totals.forgiven.size());
  for (const std::uint64_t* const number : numbers_in(*this)) {
    append_varint(out, *number);
  }
}

void PartHeader::encode(Buffer& out) const {
  append_text(out, plan);
  append_varint(out, shard);
}

void pack_difference(const Difference& difference, const Pairing& pairing, Buffer& out) {
  static thread_local Buffer what;
  what.clear();
  append_varint(what, (2 * static_cast<std::uint64_t>(difference.kind)) + (difference.key_repeats ? 1 : 0));
  for (const std::uint32_t column : difference.changed) {
    append_varint(what, column);
  }
  std::array<char, sizeof difference.rows_before> position{};
  store(position.data(), difference.rows_before);
  PackedLayout::append(out, Cell::of({position.data(), position.size()}));
  PackedLayout::append(out, Cell::of(what.view()));
  for (const ColumnPair& column : pairing.columns) {
    PackedLayout::append(out, difference.a == nullptr ? Cell() : difference.a[column.index_a]);
    PackedLayout::append(out, difference.b == nullptr ? Cell() : difference.b[column.index_b]);
  }
}

std::uint64_t position_of(const char* row) { return load<std::uint64_t>(row + kPositionAt); }

void set_position(char* row, std::uint64_t position) { store(row + kPositionAt, position); }

DifferenceReader::DifferenceReader(const Pairing& pairing)
    : pairing_(pairing), stored_(Part::stored_columns(pairing)) {
  const PackedLayout layout;
  for (const Side side : {Side::a, Side::b}) {
    cells_.at(static_cast<std::size_t>(side))
        .resize(SideRows{.pairing = pairing, .side = side, .layout = layout}.reach(pairing.columns));
  }
}

const Difference& DifferenceReader::read(const Row& row, std::size_t columns) {
  constexpr std::uint64_t kWhats = 2 * (static_cast<std::uint64_t>(DiffKind::changed) + 1);
  Buffer unused;
  PackedLayout().split({&row, 1}, 2 + (2 * columns), stored_.data(), unused);
  DumpCursor cursor(stored_[1].text());
  const std::uint64_t what = cursor.number_below(kWhats);
  const auto kind = static_cast<DiffKind>(what / 2);
  changed_.clear();
  while (!cursor.rest().empty()) {
    const std::size_t least = changed_.empty() ? pairing_.key_size : changed_.back() + 1;
    changed_.push_back(cursor.number_below(pairing_.columns.size()));
    if (changed_.back() < least) {
      throw MalformedDump();
    }
  }
  if (stored_[0].size != sizeof difference_.rows_before || stored_[0].tag != Tag::plain ||
      changed_.empty() == (kind == DiffKind::changed)) {
    throw MalformedDump();
  }
  for (std::size_t place = 0; place < columns; ++place) {
    cells_[0][pairing_.columns[place].index_a] = stored_[2 + (2 * place)];
    cells_[1][pairing_.columns[place].index_b] = stored_[3 + (2 * place)];
  }
  difference_ = {.kind = kind,
                 .a = kind == DiffKind::only_b ? nullptr : cells_[0].data(),
                 .b = kind == DiffKind::only_a ? nullptr : cells_[1].data(),
                 .changed = changed_,
                 .rows_before = position_of(row.payload_data),
                 .key_repeats = what % 2 == 1};
  return difference_;
}

Part::Part(const std::string& path, const std::stop_token& stop)
    : file_(regular_input(path), kPart, stop), header_(file_.decode_header(decode_part_header)) {
  const Closing closing = file_.closing();
  Buffer body;
  checksum_ = file_.read_index(closing.last_index_offset, body).head_checksum;
  try {
    outcome_ = decode_outcome(body.view());
    constexpr std::uint64_t kYear10000 = 253'402'300'800;
    if (outcome_.totals.differences() != closing.rows || outcome_.started >= kYear10000) {
      throw MalformedDump();
    }
  } catch (const MalformedDump&) {
    file_.throw_damaged(closing.last_index_offset);
  }
}

}  // namespace rowdiff::shard
