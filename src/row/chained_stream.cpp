#include "row/chained_stream.h"

#include <atomic>
#include <mutex>

#include "base/parallel.h"

namespace rowdiff {
namespace {

class ChainedStream final : public RowStream {
 public:
  ChainedStream(std::size_t count, std::function<std::unique_ptr<RowStream>(std::size_t)> open)
      : count_(count), open_(std::move(open)) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    const std::scoped_lock lock(mutex_);
    for (; ended_ < count_; ++ended_) {
      throw_if_cancelled(stop);
      if (!current_) {
        current_ = open_(ended_);
      }
      if (current_->read(batch, stop)) {
        batch.sequence = sequence_++;
        return true;
      }
      current_.reset();
    }
    return false;
  }

  std::optional<double> fraction_read() const override {
    return count_ == 0 ? 1 : static_cast<double>(ended_) / static_cast<double>(count_);
  }

 private:
  std::size_t count_;
  std::function<std::unique_ptr<RowStream>(std::size_t)> open_;
  std::mutex mutex_;
  std::unique_ptr<RowStream> current_;
  std::atomic<std::size_t> ended_ = 0;
  std::uint64_t sequence_ = 0;
};

}  // namespace

std::unique_ptr<RowStream> chain_streams(std::size_t count,
                                         std::function<std::unique_ptr<RowStream>(std::size_t)> open) {
  return std::make_unique<ChainedStream>(count, std::move(open));
}

}  // namespace rowdiff
