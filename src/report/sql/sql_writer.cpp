#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/spool.h"
#include "base/words.h"
#include "report/sql/doubts.h"
#include "report/sql/statements.h"
#include "report/writer.h"

namespace rowdiff {
namespace {

constexpr std::size_t kMostRowsInInsert = 500;
constexpr std::size_t kMostBytesInInsert = std::size_t{1} << 19;

// Nothing reaches the sink before `finish`, since the last row can still be a reason to refuse. Differences
// that come from rows read out of order are taken back, so a refusal too has to wait until then.
class SqlWriter final : public Writer {
 public:
  SqlWriter(const WriterSetup& setup, const RepairPlan& plan)
      : plan_(plan),
        sink_(setup.sink),
        deletions_(setup.temp_dir),
        updates_(setup.temp_dir),
        inserts_(setup.temp_dir),
        doubts_{Doubts(setup.temp_dir), Doubts(setup.temp_dir)} {}

  std::unique_ptr<Draft> draft() override { return std::make_unique<SqlDraft>(*this); }

  void finish(const Summary& summary, std::uint64_t /*rows*/) override {
    if (summary.cut_by_limit) {
      throw refusal("--limit cut the list of differences", "leave out --limit, or raise it");
    }
    if (refusal_) {
      throw Error(*refusal_);
    }
    for (std::size_t side = 0; side < doubts_.size(); ++side) {
      if (SqlSource* const source = plan_.sources.at(side)) {
        doubts_.at(side).settle(source->session());
      }
    }
    end_copy_deletion();
    end_insert();
    const auto rows = [&](Part part) { return counts_.at(static_cast<std::size_t>(part)); };
    sink_.write(fmt::format("-- Written by rowdiff: {} to remove, {} to change, {} to add.\n{}",
                            counted(rows(Part::deletion) + rows(Part::copy_deletion), "row"),
                            grouped(rows(Part::update)), grouped(rows(Part::new_row)), plan_.table.opening));
    for (const Spool* const section : {&deletions_, &updates_, &inserts_}) {
      section->copy_to(sink_);
    }
    sink_.write(plan_.table.closing);
  }

 private:
  class SqlDraft final : public Draft {
   public:
    explicit SqlDraft(SqlWriter& writer) : writer_(writer), statements_(std::in_place, writer.plan_) {}

    std::size_t add(const Difference& difference) override {
      if (!refusal_ && !writer_.refused_.load(std::memory_order_relaxed)) {
        try {
          const Part part = statements_->append(difference, text_);
          parts_.emplace_back(part, text_.size());
        } catch (const Error& error) {
          refusal_ = error;
        }
      }
      return text_.size() + statements_->doubts()[0].size() + statements_->doubts()[1].size();
    }

    // A list that is cut is refused, so the count plays no part.
    void deliver(std::size_t /*count*/, std::uint64_t /*slice_start*/) override {
      std::size_t start = 0;
      for (const auto& [part, end] : parts_) {
        writer_.take(part, text_.view().substr(start, end - start));
        start = end;
      }
      for (std::size_t side = 0; side < writer_.doubts_.size(); ++side) {
        writer_.doubts_.at(side).add(statements_->doubts().at(side));
        statements_->doubts().at(side).clear();
      }
      for (const Handover& handover : statements_->handovers()) {
        writer_.take(handover);
      }
      statements_->handovers().clear();
      if (refusal_) {
        writer_.refuse(*refusal_);
      }
      parts_.clear();
      if (text_.size() > kMostBytesKept) {
        text_ = {};
        statements_.emplace(writer_.plan_);
      }
      text_.clear();
    }

   private:
    SqlWriter& writer_;
    std::optional<Statements> statements_;
    Buffer text_;
    std::vector<std::pair<Part, std::size_t>> parts_;  // and where each ends
    std::optional<Error> refusal_;
  };

  void refuse(const Error& error) {
    if (!refused_.exchange(true)) {
      refusal_ = error;
    }
  }

  void take(const Handover& handover) {
    if (handovers_.add(handover)) {
      return;
    }
    std::vector<std::string> names;
    for (const std::size_t place : plan_.changing_uniques[handover.index]) {
      names.push_back(plan_.columns[place].writable.name);
    }
    refuse(refusal(fmt::format("a row would take another's value of {} while that row still has it, and B's "
                               "unique index forbids it",
                               listed(names)),
                   "compare by that index with --key, or drop it for the repair"));
  }

  void take(Part part, std::string_view text) {
    ++counts_.at(static_cast<std::size_t>(part));
    switch (part) {
      case Part::update: updates_.write(text); break;
      case Part::deletion:
        end_copy_deletion();
        deletions_.write(text);
        break;
      case Part::copy_deletion:
        if (text != copy_deletion_) {
          end_copy_deletion();
          copy_deletion_ = text;
        }
        ++copies_;
        break;
      case Part::new_row:
        if (insert_rows_ == kMostRowsInInsert ||
            insert_bytes_ + text.size() >=
                std::min(kMostBytesInInsert, plan_.table.max_statement_bytes / 2)) {
          end_insert();
        }
        inserts_.write(insert_rows_ == 0 ? std::string_view(plan_.insert) : ",\n");
        inserts_.write(text);
        ++insert_rows_;
        insert_bytes_ += text.size();
        break;
    }
  }

  void end_copy_deletion() {
    if (copies_ > 0) {
      deletions_.write(copy_deletion_);
      deletions_.write(fmt::format("{}{};\n", std::exchange(copies_, 0), plan_.table.limited->after));
    }
  }

  void end_insert() {
    inserts_.write(insert_rows_ > 0 ? ";\n" : "");
    insert_rows_ = insert_bytes_ = 0;
  }

  const RepairPlan& plan_;
  ByteSink& sink_;
  Spool deletions_;
  Spool updates_;
  Spool inserts_;
  std::array<Doubts, 2> doubts_;           // by side
  std::array<std::uint64_t, 4> counts_{};  // by Part
  Handovers handovers_;
  std::string copy_deletion_;
  std::uint64_t copies_ = 0;
  std::size_t insert_rows_ = 0;  // of the statement that is open
  std::size_t insert_bytes_ = 0;
  std::optional<Error> refusal_;  // the first in key order
  std::atomic<bool> refused_ = false;
};

}  // namespace

std::unique_ptr<Writer> sql_writer(const WriterSetup& setup) {
  if (setup.repair == nullptr) {
    throw refusal("no table's rows are compared");
  }
  return std::make_unique<SqlWriter>(setup, *setup.repair);
}

}  // namespace rowdiff
