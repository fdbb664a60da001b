#include "cli/terminal.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "base/deadline.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/words.h"
#include "report/glyph.h"

namespace rowdiff {
namespace {

using namespace std::chrono_literals;

bool is_capable_terminal(int descriptor) {
  return ::isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::ceil(seconds));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

bool shows_colour(int descriptor) {
  return is_capable_terminal(descriptor) && environment("NO_COLOR").value_or("").empty();
}

void tell(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string progress_line(const Progress& progress, double seconds, std::size_t width) {
  const auto rate = static_cast<std::uint64_t>(static_cast<double>(progress.rows) / std::max(seconds, 0.001));
  std::string figures = progress.rows == 0
                            ? clock_time(seconds)
                            : fmt::format("{}, {} rows/s", counted(progress.rows, "row"), grouped(rate));
  std::string bar;
  if (progress.fraction && *progress.fraction > 0) {
    const double fraction = std::min(1.0, *progress.fraction);
    figures = fmt::format("{:3.0f}% {}, {} left", std::floor(100 * fraction), figures,
                          clock_time(seconds * (1 - fraction) / fraction));
    constexpr std::size_t kTextWidth = 68;
    if (const std::size_t cells = std::min<std::size_t>(30, width - std::min(width, kTextWidth));
        cells >= 5) {
      const auto done = static_cast<std::size_t>(fraction * static_cast<double>(cells));
      bar = fmt::format("[{:#<{}}{:-<{}}] ", "", done, "", cells - done);
    }
  }
  return fmt::format("{} {}{}", progress.stage, bar, figures).substr(0, width);
}

Terminal::Terminal(const Options& options) : quiet_(options.quiet), verbose_(options.verbose) {
  // With --sorted, differences would be printed into the bar.
  if (quiet_ || !is_capable_terminal(STDERR_FILENO) ||
      (options.resources.sorted && ::isatty(STDOUT_FILENO) != 0)) {
    return;
  }
  painter_ = std::jthread([this](const std::stop_token& stop) {
    for (auto pause = 1000ms; sleep_unless_stopped(pause, stop); pause = 200ms) {
      const std::scoped_lock lock(mutex_);
      draw();
    }
    const std::scoped_lock lock(mutex_);
    erase();
  });
}

void Terminal::notice(std::string_view text) {
  if (!quiet_) {
    say(text);
  }
}

void Terminal::detail(std::string_view text) {
  if (verbose_) {
    say(text);
  }
}

void Terminal::progress(const Progress& progress) {
  if (!painter_.joinable()) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (progress.stage != progress_.stage) {
    stage_start_ = Clock::now();
    erase();
  }
  progress_ = progress;
}

void Terminal::say(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  erase();
  tell(fmt::format("rowdiff: {}\n", printable(text)));
}

void Terminal::print(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  erase();
  File::standard_output().write(lines);
}

void Terminal::draw() {
  // The result may be going to the same terminal.
  if (progress_.stage != "writing") {
    const std::chrono::duration<double> time = Clock::now() - stage_start_;
    tell(fmt::format("\r{}\x1b[K", progress_line(progress_, time.count(), terminal_width() - 1)));
    drawn_ = true;
  }
}

void Terminal::erase() {
  if (std::exchange(drawn_, false)) {
    tell("\r\x1b[K");
  }
}

}  // namespace rowdiff
