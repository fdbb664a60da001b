#include "compare/keys/key_set.h"

#include "base/deadline.h"
#include "row/packed_layout.h"
#include "row/side_rows.h"
#include "sort/run_builder.h"

// A key is kept as a packed row: one byte of flags, then A's cells, then B's.
namespace rowdiff {
namespace {

constexpr unsigned kInA = 1;
constexpr unsigned kInB = 2;
constexpr unsigned kRepeats = 4;

}  // namespace

// What one thread has heard.
class KeySet::Heap {
 public:
  explicit Heap(KeySet& keys)
      : key_(keys.pairing_.key()),
        batch_bytes_(keys.limits_.batch_bytes),
        runs_(keys.workspace_, keys.limits_) {}

  void add(const Difference& difference) {
    const auto flags =
        static_cast<char>((difference.a != nullptr ? kInA : 0) | (difference.b != nullptr ? kInB : 0) |
                          (difference.key_repeats ? kRepeats : 0));
    packer_->add(Cell::of({&flags, 1}));
    for (const auto& [side, row] : {std::pair(Side::a, difference.a), std::pair(Side::b, difference.b)}) {
      for (const ColumnPair& column : key_) {
        packer_->add(row != nullptr ? row[column.index(side)] : Cell());
      }
    }
    packer_->end_row();
    const std::size_t start = batch_.keys.size();
    const bool in_a = difference.a != nullptr;
    append_canonical(key_, in_a ? Side::a : Side::b, in_a ? difference.a : difference.b, batch_.keys);
    batch_.rows.back().key_size = static_cast<std::uint32_t>(batch_.keys.size() - start);
    if (packer_->bytes() >= batch_bytes_) {
      flush();
    }
  }

  std::vector<Run> finish() {
    flush();
    return runs_.finish();
  }

 private:
  void flush() {
    packer_->finish();
    point_rows_at_keys(batch_);
    runs_.add(batch_);
    packer_.emplace(batch_);
  }

  std::span<const ColumnPair> key_;
  std::size_t batch_bytes_;
  RunBuilder runs_;
  Batch batch_;
  std::optional<BatchPacker> packer_{std::in_place, batch_};
};

class KeySet::Writer final : public SliceWriter {
 public:
  explicit Writer(Heap& heap) : heap_(heap) {}

  void begin(std::uint64_t /*slice*/) override {}
  void add(const Difference& difference) override { heap_.add(difference); }
  void end(std::uint64_t /*rows*/) override {}

 private:
  Heap& heap_;
};

KeySet::Cursor::Cursor(const KeySet& keys) : rows_(keys.forms()), cells_(1 + (2 * keys.pairing_.key_size)) {}

const KeySet::Key* KeySet::Cursor::next() {
  while (rows_.row() != nullptr && rows_.row()->key() == form_) {
    rows_.advance();
  }
  const Row* const row = rows_.row();
  if (row == nullptr) {
    return nullptr;
  }
  form_ = row->key();
  PackedLayout().split({row, 1}, cells_.size(), cells_.data(), scratch_);
  const auto flags = static_cast<unsigned char>(cells_[0].data[0]);
  key_ = {.form = form_,
          .cells = {(flags & kInA) != 0 ? &cells_[1] : nullptr,
                    (flags & kInB) != 0 ? &cells_[1 + (cells_.size() / 2)] : nullptr},
          .repeats = (flags & kRepeats) != 0};
  return &key_;
}

KeySet::KeySet(Pairing pairing, const Resources& resources)
    : pairing_(std::move(pairing)),
      limits_(resources.repeated_key_sort),
      stop_(resources.stop),
      workspace_{.memory = MemoryBudget(resources.kept_bytes / kShare), .temp_dir = resources.temp_dir} {}

KeySet::~KeySet() = default;

void KeySet::forget() { heaps_.clear(); }

std::unique_ptr<SliceWriter> KeySet::slice_writer(const std::stop_token& /*stop*/) {
  const std::scoped_lock lock(mutex_);
  return std::make_unique<Writer>(*heaps_.emplace_back(std::make_unique<Heap>(*this)));
}

void KeySet::seal() {
  std::vector<Run> runs;
  for (const std::unique_ptr<Heap>& heap : heaps_) {
    std::ranges::move(heap->finish(), std::back_inserter(runs));
  }
  heaps_.clear();
  sorted_.emplace(std::move(runs), workspace_, limits_, LinkedStop(stop_).source());
  for (Cursor cursor(*this); cursor.next() != nullptr;) {
    ++size_;
  }
}

}  // namespace rowdiff
