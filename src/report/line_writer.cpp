#include "report/line_writer.h"

#include <vector>

namespace rowdiff {
namespace {

class LineDraft final : public Draft {
 public:
  LineDraft(const LineWriter& writer, ByteSink& sink) : writer_(writer), sink_(sink) {}

  std::size_t add(const Difference& difference) override {
    writer_.append(difference, lines_);
    ends_.push_back(lines_.size());
    return lines_.size();
  }

  void deliver(std::size_t count, std::uint64_t /*slice_start*/) override {
    if (count > 0) {
      sink_.write(lines_.view().substr(0, ends_[count - 1]));
    }
    ends_.clear();
    if (lines_.size() > kMostBytesKept) {
      lines_ = {};
    }
    lines_.clear();
  }

 private:
  const LineWriter& writer_;
  ByteSink& sink_;
  Buffer lines_;
  std::vector<std::size_t> ends_;  // of each difference
};

}  // namespace

std::unique_ptr<Draft> LineWriter::draft() { return std::make_unique<LineDraft>(*this, sink_); }

}  // namespace rowdiff
