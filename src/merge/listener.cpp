#include "merge/listener.h"

namespace rowdiff {
namespace {

class BothWriters final : public SliceWriter {
 public:
  BothWriters(std::unique_ptr<SliceWriter> one, std::unique_ptr<SliceWriter> other)
      : one_(std::move(one)), other_(std::move(other)) {}

  void begin(std::uint64_t slice) override {
    one_->begin(slice);
    other_->begin(slice);
  }
  void add(const Difference& difference) override {
    one_->add(difference);
    other_->add(difference);
  }
  void end(std::uint64_t rows) override {
    one_->end(rows);
    other_->end(rows);
  }

 private:
  std::unique_ptr<SliceWriter> one_;
  std::unique_ptr<SliceWriter> other_;
};

}  // namespace

std::unique_ptr<SliceWriter> overheard(std::unique_ptr<SliceWriter> writer,
                                       std::span<DifferenceListener* const> listeners,
                                       const std::stop_token& stop) {
  for (DifferenceListener* const listener : listeners) {
    writer = std::make_unique<BothWriters>(listener->slice_writer(stop), std::move(writer));
  }
  return writer;
}

}  // namespace rowdiff
