#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <thread>

#include "rowdiff/observer.h"
#include "rowdiff/options.h"

namespace rowdiff {

// Whether the descriptor is a terminal on which the user wants colour.
bool shows_colour(int descriptor);

// To standard error. There is nobody left to tell if that fails.
void tell(std::string_view text);

// Notices on standard error and, on a terminal, a progress bar below them once a second has passed.
class Terminal final : public Observer {
 public:
  explicit Terminal(const Options& options);

  void notice(std::string_view text) override;
  void detail(std::string_view text) override;
  void progress(const Progress& progress) override;

  // To standard error, even with --quiet.
  void say(std::string_view text);
  // Whole lines, to standard output.
  void print(std::string_view lines);

 private:
  using Clock = std::chrono::steady_clock;

  void draw();
  void erase();

  bool quiet_;
  bool verbose_;
  std::mutex mutex_;
  Progress progress_{.stage = "opening"};
  Clock::time_point stage_start_ = Clock::now();
  bool drawn_ = false;
  std::jthread painter_;  // last, so that it ends before the rest
};

// One line of at most `width` columns.
std::string progress_line(const Progress& progress, double seconds, std::size_t width);

}  // namespace rowdiff
