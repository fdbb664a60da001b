#include "compare/keys/key_filters.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <mutex>

namespace rowdiff {
namespace {

// Threads read in turn, since the keys are walked once.
class OnlyListed final : public RowStream {
 public:
  OnlyListed(std::unique_ptr<RowStream> rows, const KeySet& keys)
      : rows_(std::move(rows)), keys_(keys.forms()) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    const std::scoped_lock lock(mutex_);
    if (!rows_->read(batch, stop)) {
      return false;
    }
    std::size_t kept = 0;
    for (const Row& row : batch.rows) {
      if (keys_.seek(row.key())) {
        batch.rows[kept++] = row;
      }
    }
    batch.rows.resize(kept);
    return true;
  }

  std::optional<double> fraction_read() const override { return rows_->fraction_read(); }

 private:
  std::mutex mutex_;
  std::unique_ptr<RowStream> rows_;
  RowCursor keys_;
};

// A key's bits all lie in one word, so a test costs one cache miss.
struct Probe {
  Probe(std::string_view form, std::size_t words) {
    constexpr unsigned kBitsPerKey = 4;
    const std::uint64_t hash = XXH3_64bits(form.data(), form.size());
    word = hash & (words - 1);
    for (unsigned i = 1; i <= kBitsPerKey; ++i) {
      bits |= std::uint64_t{1} << ((hash >> (64 - (6 * i))) & 63);
    }
  }

  std::size_t word = 0;
  std::uint64_t bits = 0;
};

}  // namespace

std::unique_ptr<RowStream> only_listed(std::unique_ptr<RowStream> rows, const KeySet& keys) {
  return std::make_unique<OnlyListed>(std::move(rows), keys);
}

KeySieve::KeySieve(const KeySet& keys, std::size_t most_bytes)
    : words_(
          std::bit_floor(std::min<std::uint64_t>(keys.size() / 2, most_bytes / sizeof(std::uint64_t)) + 1)) {
  for (RowCursor forms = keys.forms(); forms.row() != nullptr; forms.advance()) {
    const Probe probe(forms.row()->key(), words_.size());
    words_[probe.word] |= probe.bits;
  }
}

bool KeySieve::passes(std::string_view form) const {
  const Probe probe(form, words_.size());
  return (words_[probe.word] & probe.bits) == probe.bits;
}

}  // namespace rowdiff
