#include <unistd.h>

#include <algorithm>

#include "cli/command.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "compare/summary_file.h"
#include "job/run_job.h"
#include "report/glyph.h"

namespace rowdiff {
namespace {

// A line for each check, as it ends.
class CheckLines final : public JobListener {
 public:
  CheckLines(const Options& options, Terminal& terminal)
      : terminal_(terminal),
        quiet_(options.quiet),
        elsewhere_(options.output.summary == "-" || options.job.write_job == "-") {}

  void coming(std::span<const std::string> names) override {
    constexpr std::size_t kWidest = 40;
    for (const std::string& name : names) {
      width_ = std::clamp(display_width(name), width_, kWidest);
    }
  }

  void finished(const CheckResult& result) override {
    const bool printed = !quiet_ && !elsewhere_;
    // A terminal would show it twice.
    if (result.error && (!printed || ::isatty(STDOUT_FILENO) == 0)) {
      terminal_.say(result.name + ": " + result.error->what());
    }
    if (printed) {
      terminal_.print(check_in_words(result, width_, shows_colour(STDOUT_FILENO)));
    }
  }

 private:
  Terminal& terminal_;
  bool quiet_;
  bool elsewhere_;  // standard output carries something else
  std::size_t width_ = 0;
};

Patience patience_for(const Job& job) {
  const auto tears_down = [](const Check& check) {
    return !check.scripts[0].teardown.empty() || !check.scripts[1].teardown.empty();
  };
  return std::ranges::any_of(job.checks, tears_down) ? Patience::teardowns : Patience::moment;
}

int run_and_tell(const Job& job, const Options& options) {
  const JobResult result = [&] {
    const DeferredSignals signals(patience_for(job));
    Terminal terminal(options);
    CheckLines lines(options, terminal);
    return run_job(job, options, terminal, lines, signals.stop());
  }();
  if (!options.quiet) {
    tell(job_in_words(result, shows_colour(STDERR_FILENO)));
  }
  if (result.mail_error) {
    throw Error(*result.mail_error);
  }
  if (result.result() == "error") {
    return kExitTrouble;
  }
  return result.passed() ? kExitEqual : kExitDifferent;
}

Job made(const Options& options, Job (*make)(const Options&)) {
  try {
    return make(options);
  } catch (const Error& mistake) {
    record_failure(options, mistake, 0);
    if (const std::optional<Job> job = load_job_mail(options.job.file)) {
      Terminal terminal(options);
      mail_failure(*job, options, mistake, terminal, {});
    }
    throw;
  }
}

}  // namespace

int run_job_file(Options& options) {
  const Job job = made(options, [](const Options& given) { return load_job(given.job.file); });
  if (!options.job.dry_run) {
    return run_and_tell(job, options);
  }
  Terminal terminal(options);
  terminal.print(dry_run(job, options, terminal));
  return kExitEqual;
}

int run_all_tables(Options& options) { return run_and_tell(made(options, job_for_all_tables), options); }

}  // namespace rowdiff
