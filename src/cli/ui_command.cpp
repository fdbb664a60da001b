#include "base/file.h"
#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "ui/launch.h"

namespace rowdiff {

int run_ui(Options& /*options*/) {
  const DeferredSignals signals;
  const auto announce = [](const std::string& address) {
    tell("Open this address in a browser, and keep it to yourself. Ctrl+C stops rowdiff.\n");
    File::standard_output().write(address + '\n');
  };
  ui::launch(announce, signals.stop());
  return kExitTrouble;  // only a signal ends it
}

}  // namespace rowdiff
