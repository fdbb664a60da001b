#include "text/record_stream.h"

#include <fmt/core.h>

#include "base/find.h"
#include "base/parallel.h"
#include "text/field.h"

namespace rowdiff {
namespace {

// The next block may begin with the LF that belongs to a final CR.
std::string_view without_final_cr(std::string_view text) {
  return text.ends_with('\r') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace

RecordStream::RecordStream(std::unique_ptr<BlockReader> blocks, Scanner scanner, Origin origin)
    : blocks_(std::move(blocks)),
      scanner_(std::move(scanner)),
      origin_(std::move(origin)),
      line_(origin_.first_line) {}

bool RecordStream::read(Batch& batch, const std::stop_token& stop) {
  batch.clear();
  const std::optional<TextBlock> block = blocks_->next(batch.payloads, stop);
  if (!block) {
    return false;
  }
  batch.sequence = block->number;
  const Guess guess = guess_records(*block, batch.rows);

  std::unique_lock lock(mutex_);
  if (!turned_.wait(lock, stop, [&] { return turn_ == block->number; })) {
    throw Cancelled();
  }
  lock.unlock();
  if (!confirm(guess, *block, batch)) {
    batch.rows.clear();
    carry_.append(block->bytes);
    // Waiting until a long record has doubled keeps its scans linear in all.
    if (carry_.size() >= std::min(2 * unfinished_, kMaxRowBytes) || block->last) {
      scan_carry(batch);
    }
  }
  if (block->last) {
    scan_last_record(batch);
    origin_.on_end(bare_rows_);
  }
  lock.lock();
  ++turn_;
  turned_.notify_all();
  return true;
}

RecordStream::Guess RecordStream::guess_records(const TextBlock& block, std::vector<Row>& rows) const {
  constexpr int kTries = 32;
  const std::string_view text = without_final_cr(block.bytes);
  const char* const end = text.data() + text.size();
  const char carriage_return = scanner_.dialect().cr_ends_lines ? '\r' : '\n';
  const char* start = text.data();
  for (int tries = 0; tries < kTries && (start = find_any(start, end, '\n', carriage_return)) != end;
       ++tries) {
    start = after_line_end(start);
    ScanResult scanned = scanner_.scan({start, end}, rows);
    if (!scanned.fault) {
      return {.start = start, .scanned = std::move(scanned)};
    }
    rows.clear();
  }
  return {};
}

bool RecordStream::confirm(const Guess& guess, const TextBlock& block, Batch& batch) {
  const std::size_t carried = carry_.size();
  if (guess.start == nullptr || unfinished_ > block.bytes.size()) {
    return false;
  }
  carry_.append({block.bytes.data(), guess.start});
  *carry_.room(1) = '\0';
  std::vector<Row> first_rows;
  const ScanResult first = scanner_.scan(carry_.view(), first_rows);
  if (first.rest != carry_.end()) {
    carry_.resize(carried);
    return false;
  }
  batch.rows.insert(batch.rows.begin(), first_rows.begin(), first_rows.end());
  line_ += first.lines + guess.scanned.lines;
  bare_rows_ += first.bare_rows + guess.scanned.bare_rows;
  pass_carry_to(batch, {guess.scanned.rest, block.bytes.data() + block.bytes.size()});
  return true;
}

void RecordStream::scan_carry(Batch& batch) {
  *carry_.room(1) = '\0';
  const ScanResult scanned = scanner_.scan(without_final_cr(carry_.view()), batch.rows);
  line_ += scanned.lines;
  bare_rows_ += scanned.bare_rows;
  if (scanned.fault) {
    fail(*scanned.fault);
  }
  if (scanned.rest != carry_.data()) {
    pass_carry_to(batch, {scanned.rest, carry_.end()});
  }
  unfinished_ = carry_.size();
  if (unfinished_ > kMaxRowBytes) {
    fail(oversized_record());
  }
}

void RecordStream::scan_last_record(Batch& batch) {
  if (carry_.empty()) {
    return;
  }
  carry_.push_back('\n');
  scan_carry(batch);
  if (!carry_.empty()) {
    fail(unended_record(scanner_.dialect()));
  }
}

// The batch's rows point into the carry, so it takes that along, and `rest` becomes the new one.
void RecordStream::pass_carry_to(Batch& batch, std::string_view rest) {
  batch.shared_bytes += carry_.capacity();
  batch.shared.push_back(std::make_shared<Buffer>(std::move(carry_)));
  carry_ = Buffer();
  carry_.append(rest);
  unfinished_ = carry_.size();
}

void RecordStream::fail(const Error& fault) const {
  throw Error(fmt::format("{}:{}: {}", origin_.name, line_, fault.what()), fault.hint());
}

}  // namespace rowdiff
