#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "compare/levels/levels.h"
#include "job/mail_settings.h"
#include "rowdiff/error.h"
#include "rowdiff/options.h"

namespace rowdiff {

// The SQL around one side of a check, in the order in which it runs.
struct Scripts {
  std::vector<std::string> setup;
  std::vector<std::string> teardown;

  bool empty() const { return setup.empty() && teardown.empty(); }
};

struct VariableUse {
  std::string name;
  std::string place;  // FILE:LINE
};

// One comparison, or one for each table of two databases or folders.
struct Check {
  std::string name;  // empty on the command line
  std::string doc;
  std::vector<std::string> tags;
  bool enabled = true;
  Options options;
  std::array<Scripts, 2> scripts;  // by side
  std::vector<Level> levels;
  std::vector<VariableUse> variables;
  std::optional<Error> obstacle;  // what the environment lacks for it
};

// Whether it names no table, so that it stands for one check of each.
bool is_for_all_tables(const Check& check);

struct Job {
  std::string title;
  std::vector<Check> checks;  // in the order of the file
  std::optional<MailSettings> mail;
  std::optional<std::uint64_t> memory;  // of [defaults]; for all checks that run at once
  std::vector<std::string> files;       // that it was read from
};

// Reads and validates a job file. Throws Error, with the line, for the first mistake.
Job load_job(const std::string& path);

// Its title and [mail] alone, whatever mistakes the rest has. Nothing if those cannot be read either.
std::optional<Job> load_job_mail(const std::string& path);

}  // namespace rowdiff
