#include "report/json_text.h"
#include "report/put.h"
#include "report/writer.h"

namespace rowdiff {
namespace {

// Unlike the other formats, it keeps what lies beyond --limit.
class KeyDraft final : public Draft {
 public:
  KeyDraft(const Columns& columns, ByteSink& sink) : columns_(columns), sink_(sink) {}

  std::size_t add(const Difference& difference) override {
    constexpr std::size_t kMostPerValue = 8;  // beside its bytes
    for (std::size_t i = 0; i < columns_.key_size(); ++i) {
      const Cell cell = columns_.either(difference, i);
      char* const to = lines_.room(kMostPerValue + (kMostJsonBytesPerByte * cell.size));
      lines_.set_end(put_json_cell(put(to, i == 0 ? "[" : ","), cell));
    }
    lines_.append("]\n");
    return lines_.size();
  }

  std::size_t pass(const Difference& difference) override { return add(difference); }

  void deliver(std::size_t /*count*/, std::uint64_t /*slice_start*/) override {
    if (!lines_.empty()) {
      sink_.write(lines_.view());
    }
    lines_ = {};
  }

 private:
  const Columns& columns_;
  ByteSink& sink_;
  Buffer lines_;
};

class KeyWriter final : public Writer {
 public:
  explicit KeyWriter(const WriterSetup& setup) : columns_(setup.columns), sink_(setup.sink) {
    sink_.write("key\n");
  }

  std::unique_ptr<Draft> draft() override { return std::make_unique<KeyDraft>(columns_, sink_); }

 private:
  const Columns& columns_;
  ByteSink& sink_;
};

}  // namespace

std::unique_ptr<Writer> key_writer(const WriterSetup& setup) { return std::make_unique<KeyWriter>(setup); }

}  // namespace rowdiff
