#include <fmt/core.h>

#include <cstdlib>

#include "base/file.h"
#include "base/machine.h"
#include "cli/arguments.h"
#include "cli/help.h"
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

}  // namespace
}  // namespace rowdiff

int main(int count, char** arguments) {
  using namespace rowdiff;
  keep_little_free_memory();
  if constexpr (db::kHasSqliteLane) {
    db::stop_sqlite_counting_memory();
  }
  int status = kExitTrouble;
  try {
    status = run(std::vector<std::string>(arguments + 1, arguments + count));
  } catch (const std::exception& failure) {
    tell(fmt::format("rowdiff: {}\n", printable(message_of(failure))));
    if (const auto* error = dynamic_cast<const Error*>(&failure);
        error != nullptr && !error->hint().empty()) {
      tell(fmt::format("  hint: {}\n", printable(error->hint())));
    }
  }
  if (status == kExitTrouble) {
    // An abandoned attempt to connect may still be using the libraries that `exit` would take down.
    std::quick_exit(status);
  }
  return status;
}
