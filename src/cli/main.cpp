#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <exception>

#include "base/file.h"
#include "base/machine.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compare/summary_file.h"
#include "db/lanes/lanes.h"
#include "report/glyph.h"
#include "rowdiff/error.h"

// Highway 1.0 times the clock whenever it is loaded, for its own benchmarks, which takes longer than
// comparing two small files. This stands in for that measurement.
namespace hwy::platform {
// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): the name is Highway's
std::uint64_t TimerResolution() { return 1; }
}  // namespace hwy::platform

namespace rowdiff {
namespace {

int run(std::span<const std::string> words) {
  const Command& command = command_in(words);
  Options options;
  Request request = Request::run;
  try {
    request = parse_arguments(command, words.subspan(command.name_words()), options);
  } catch (const Error& mistake) {
    record_failure(options, mistake, 0);
    throw;
  }
  if (request == Request::run) {
    return command.run(options);
  }
  File::standard_output().write(request == Request::help ? help_text(command)
                                                         : "rowdiff " ROWDIFF_VERSION "\n");
  return kExitEqual;
}

void tell_failure(const std::exception& failure) {
  tell(fmt::format("rowdiff: {}\n", printable(message_of(failure))));
  if (const auto* error = dynamic_cast<const Error*>(&failure); error != nullptr && !error->hint().empty()) {
    tell(fmt::format("  hint: {}\n", printable(error->hint())));
  }
}

// Memory can run out where nothing may throw, as in a destructor. The exception is not always at hand then.
[[noreturn]] void end_without_unwinding() {
  if (!std::current_exception() && std::uncaught_exceptions() == 0) {
    std::abort();
  }
  tell("rowdiff: cannot go on, probably for want of memory; a lower --memory may help\n");
  try {
    remove_temporary_paths();
  } catch (const std::bad_alloc&) {
    tell("rowdiff: hidden files named .rowdiff-* may be left\n");
  }
  std::_Exit(kExitTrouble);
}

// A file that got the number of a closed stream would get its text too. Using these stand-ins still fails.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) {
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

}  // namespace
}  // namespace rowdiff

int main(int count, char** arguments) {
  using namespace rowdiff;
  std::set_terminate(end_without_unwinding);
  std::signal(SIGXFSZ, SIG_IGN);  // the write fails instead, and its error names the file
  // A driver's lost socket raises it too. Unlike ignoring it, a handler is not passed on to the browser.
  const bool closed_pipe_kills = std::signal(SIGPIPE, [](int /*signal*/) {}) != SIG_IGN;
  fill_closed_streams();
  keep_little_free_memory();
  if constexpr (db::kHasSqliteLane) {
    db::stop_sqlite_counting_memory();
  }
  int status = kExitTrouble;
  try {
    status = run(std::vector<std::string>(arguments + 1, arguments + count));
  } catch (const std::exception& failure) {
    if (closed_pipe_kills && dynamic_cast<const ClosedPipe*>(&failure) != nullptr) {
      die_of(SIGPIPE);
    }
    tell_failure(failure);
  }
  if (status == kExitTrouble) {
    // An abandoned attempt to connect may still be using the libraries that `exit` would take down.
    std::quick_exit(status);
  }
  return status;
}
