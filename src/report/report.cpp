#include "report/report.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <limits>

#include "base/sequencer.h"
#include "report/destination.h"
#include "report/formats.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

// A writer, and the way that its bytes take.
struct Output {
  std::unique_ptr<Destination> destination;
  std::unique_ptr<Compressor> compressor;  // may be null
  std::unique_ptr<Writer> writer;
};

Output open_output(const OutputTarget& target, const Columns& columns, const ReportSettings& settings) {
  const bool standard = target.path.empty();
  Output output;
  output.destination = standard ? open_standard_output(settings.at_once, settings.temp_dir)
                                : open_destination(target.path, settings.temp_dir);
  output.compressor = make_compressor(target.compression, *output.destination, settings.threads);
  WriterSetup setup{
      .columns = columns,
      .sink = output.compressor ? static_cast<ByteSink&>(*output.compressor) : *output.destination,
      .temp_dir = settings.temp_dir,
      .verbatim = settings.output.verbatim,
      .colour = standard && settings.output.colour,
      .at_once = standard && settings.at_once,
      .repair = settings.repair.get()};
  if (winsize terminal{};
      standard && ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col > 0) {
    setup.line_width = terminal.ws_col;
  }
  output.writer = target.make_writer(setup);
  return output;
}

// Consecutive differences of one slice, on their way to every output.
struct Piece {
  std::vector<std::unique_ptr<Draft>> drafts;  // by output
  std::uint64_t added = 0;
  bool passed_some = false;
  std::uint64_t slice_rows = 0;  // zero but in the last piece of a slice
};

class Discarder final : public SliceWriter {
 public:
  void begin(std::uint64_t /*slice*/) override {}
  void add(const Difference& /*difference*/) override {}
  void end(std::uint64_t /*rows*/) override {}
};

}  // namespace

// The serial half: takes the pieces in key order and cuts them at the limit.
class Report::Outputs {
 public:
  Outputs(const Pairing& pairing, const ReportSettings& settings)
      : settings_(settings),
        columns_(pairing),
        wanted_(settings.output.limit.value_or(std::numeric_limits<std::uint64_t>::max())),
        sequencer_(settings.threads, [this](Piece& piece) { deliver(piece); }) {
    for (const OutputTarget& target : targets_of(settings.output)) {
      outputs_.push_back(open_output(target, columns_, settings));
    }
  }

  bool empty() const { return outputs_.empty(); }
  const ReportSettings& settings() const { return settings_; }
  Sequencer<Piece>& sequencer() { return sequencer_; }
  // No more differences than this will still be written. Safe at any time.
  std::uint64_t wanted() const { return wanted_.load(std::memory_order_relaxed); }

  void give_drafts(Piece& piece) {
    for (const Output& output : outputs_) {
      piece.drafts.push_back(output.writer->draft());
    }
  }

  void finish(Summary& summary, Publication& publication) {
    summary.written = written_;
    summary.cut_by_limit = cut_;
    for (const Output& output : outputs_) {
      output.writer->finish(summary, rows_);
      if (output.compressor) {
        output.compressor->finish();
      }
    }
    for (Output& output : outputs_) {
      publication.add(std::move(output.destination));
    }
  }

 private:
  void deliver(Piece& piece) {
    const std::uint64_t count = std::min(piece.added, wanted());
    wanted_ -= count;
    written_ += count;
    cut_ = cut_ || count < piece.added || piece.passed_some;
    for (const auto& draft : piece.drafts) {
      draft->deliver(count, rows_);
    }
    rows_ += piece.slice_rows;
    piece = {.drafts = std::move(piece.drafts)};
  }

  ReportSettings settings_;
  Columns columns_;
  std::vector<Output> outputs_;
  std::atomic<std::uint64_t> wanted_;
  std::uint64_t written_ = 0;
  std::uint64_t rows_ = 0;  // of the slices delivered whole
  bool cut_ = false;
  Sequencer<Piece> sequencer_;
};

// The parallel half: fills pieces.
class Report::ThreadWriter final : public SliceWriter {
 public:
  ThreadWriter(Outputs& outputs, std::stop_token stop)
      : outputs_(outputs),
        stop_(std::move(stop)),
        kinds_(outputs.settings().kinds),
        most_bytes_(outputs.settings().batch_bytes) {}

  void begin(std::uint64_t slice) override {
    slice_ = slice;
    wanted_ = outputs_.wanted();
    if (piece_.drafts.empty()) {
      outputs_.give_drafts(piece_);
    }
  }

  void add(const Difference& difference) override {
    if (!kinds_.at(static_cast<std::size_t>(difference.kind))) {
      return;
    }
    const bool wanted = piece_.added < wanted_;
    piece_.added += wanted ? 1 : 0;
    piece_.passed_some = !wanted;
    std::size_t bytes = 0;
    for (const auto& draft : piece_.drafts) {
      bytes = std::max(bytes, wanted ? draft->add(difference) : draft->pass(difference));
    }
    if (bytes >= most_bytes_) {
      outputs_.sequencer().put_part(slice_, piece_, stop_);
      wanted_ = outputs_.wanted();
    }
  }

  void end(std::uint64_t rows) override {
    piece_.slice_rows = rows;
    outputs_.sequencer().put(slice_, piece_, stop_);
  }

 private:
  Outputs& outputs_;
  std::stop_token stop_;
  std::array<bool, 3> kinds_;
  std::size_t most_bytes_;
  std::uint64_t slice_ = 0;
  std::uint64_t wanted_ = 0;  // when the piece was started
  Piece piece_;
};

void check_outputs(const OutputOptions& options) { targets_of(options); }

bool names_format(const std::string& path) {
  try {
    return !targets_of({.files = {path}}).empty();
  } catch (const Error&) {
    return false;
  }
}

Report::Report(const Pairing& pairing, const ReportSettings& settings)
    : outputs_(std::make_unique<Outputs>(pairing, settings)) {}

Report::~Report() = default;

std::unique_ptr<SliceWriter> Report::slice_writer(std::stop_token stop) {
  if (outputs_->empty()) {
    return std::make_unique<Discarder>();
  }
  return std::make_unique<ThreadWriter>(*outputs_, std::move(stop));
}

void Report::finish(Summary& summary, Publication* later) {
  Publication now;
  outputs_->finish(summary, later != nullptr ? *later : now);
  now.commit();
}

}  // namespace rowdiff
