#include "row/filtered_stream.h"

namespace rowdiff {
namespace {

class FilteredStream final : public RowStream {
 public:
  FilteredStream(std::unique_ptr<RowStream> rows, std::function<void(Batch&)> change)
      : rows_(std::move(rows)), change_(std::move(change)) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    if (!rows_->read(batch, stop)) {
      return false;
    }
    change_(batch);
    return true;
  }

  std::optional<double> fraction_read() const override { return rows_->fraction_read(); }

 private:
  std::unique_ptr<RowStream> rows_;
  std::function<void(Batch&)> change_;
};

}  // namespace

std::unique_ptr<RowStream> filtered(std::unique_ptr<RowStream> rows, std::function<void(Batch&)> change) {
  return std::make_unique<FilteredStream>(std::move(rows), std::move(change));
}

}  // namespace rowdiff
