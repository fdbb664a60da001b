#include "compare/stage.h"

#include <fmt/core.h>

#include "base/words.h"

namespace rowdiff {

class Stage::Watched final : public RowStream {
 public:
  Watched(Stage& stage, std::size_t number, std::unique_ptr<RowStream> rows,
          std::function<Error(const Error&)> describe)
      : stage_(stage), number_(number), rows_(std::move(rows)), describe_(std::move(describe)) {}

  bool read(Batch& batch, const std::stop_token& stop) override {
    try {
      const bool got = rows_->read(batch, stop);
      report(got ? batch.rows.size() : 0, got ? rows_->fraction_read().value_or(-1) : 1);
      return got;
    } catch (const Error& error) {
      throw describe_(error);
    }
  }

  std::optional<double> fraction_read() const override { return rows_->fraction_read(); }

 private:
  void report(std::size_t rows, double fraction) {
    stage_.fractions_[number_] = fraction;
    Progress progress{.stage = stage_.name_, .rows = stage_.rows_ += rows, .fraction = 0};
    for (const double part : stage_.fractions_) {
      if (part < 0) {
        progress.fraction.reset();
        break;
      }
      *progress.fraction += part / static_cast<double>(stage_.fractions_.size());
    }
    stage_.observer_.progress(progress);
  }

  Stage& stage_;
  std::size_t number_;
  std::unique_ptr<RowStream> rows_;
  std::function<Error(const Error&)> describe_;
};

Stage::Stage(std::string_view name, std::size_t streams, Observer& observer)
    : name_(name), observer_(observer), fractions_(streams) {
  observer_.progress({.stage = name_});
}

std::unique_ptr<RowStream> Stage::watch(std::size_t number, std::unique_ptr<RowStream> rows,
                                        std::function<Error(const Error&)> describe) {
  return std::make_unique<Watched>(*this, number, std::move(rows), std::move(describe));
}

void Stage::finish() const {
  observer_.detail(fmt::format("{} {} took {:.3f} s", name_, counted(rows_, "row"), stopwatch_.seconds()));
}

}  // namespace rowdiff
