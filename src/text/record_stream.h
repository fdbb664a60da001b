#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "row/source.h"
#include "text/blocks.h"
#include "text/scanner.h"

namespace rowdiff {

// The records of a text, scanned by several threads at once.
//
// A block may begin inside quotes, so its thread guesses where the first record starts and scans from
// there. Then, in turn, it joins the unfinished record of the block before to the bytes before its guess.
// If that makes whole records, the guess was right. If not, it scans the block again from the known start.
class RecordStream final : public RowStream {
 public:
  struct Origin {
    std::string name;
    std::uint64_t first_line = 1;
    std::function<void(std::uint64_t bare_rows)> on_end;
  };

  RecordStream(std::unique_ptr<BlockReader> blocks, Scanner scanner, Origin origin);

  bool read(Batch& batch, const std::stop_token& stop) override;
  std::optional<double> fraction_read() const override { return blocks_->fraction_read(); }

 private:
  struct Guess {
    const char* start = nullptr;  // null without a guess
    ScanResult scanned;
  };

  Guess guess_records(const TextBlock& block, std::vector<Row>& rows) const;
  bool confirm(const Guess& guess, const TextBlock& block, Batch& batch);
  void scan_carry(Batch& batch);
  void scan_last_record(Batch& batch);
  void pass_carry_to(Batch& batch, std::string_view rest);
  [[noreturn]] void fail(const Error& fault) const;

  std::unique_ptr<BlockReader> blocks_;
  Scanner scanner_;
  Origin origin_;

  std::mutex mutex_;
  std::condition_variable_any turned_;
  std::uint64_t turn_ = 0;

  // These belong to the thread whose turn it is.
  Buffer carry_;                // text that is not yet part of a row; it starts with a record
  std::size_t unfinished_ = 0;  // so much of it is known to hold no whole record
  std::uint64_t line_;          // where it starts
  std::uint64_t bare_rows_ = 0;
};

}  // namespace rowdiff
