#include "job/run_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include <set>
#include "base/deadline.h"
#include "base/input_files.h"
#include "base/words.h"
#include "compare/summary_file.h"
#include "db/address.h"
#include "job/job_options.h"
#include "job/mail.h"
#include "job/run_check.h"
#include "job/runner.h"
#include "job/selection.h"
#include "job/tables.h"
#include "report/report.h"
#include "row/duration.h"

namespace rowdiff {
namespace {

// It is an error, since nothing was compared, but nothing to wake anybody for.
class NothingFailed final : public Error {
 public:
  explicit NothingFailed(const std::string& hint) : Error("--failed selects no check", hint) {}
};

const MailSettings* mail_of(const Job& job, const Options& run) {
  return job.mail && !run.job.no_mail ? &*job.mail : nullptr;
}

void check_run(const Job& job, const Options& run) {
  const MailSettings* const mail = mail_of(job, run);
  const bool mail_needs_it = mail != nullptr && (mail->attach || mail->when == MailWhen::changed);
  if (run.output.files.empty() && (run.job.failed || (mail_needs_it && !run.job.dry_run))) {
    throw Error(fmt::format("{} needs the folder of reports", run.job.failed ? "--failed" : "[mail]"),
                "add -o DIR");
  }
  if (!run.resources.timeout.empty()) {
    parse_duration("--timeout", run.resources.timeout);
  }
}

std::vector<std::string> inputs_of(const Job& job) {
  std::vector<std::string> inputs = job.files;
  for (const Check& check : job.checks) {
    std::ranges::move(inputs_of(check.options), std::back_inserter(inputs));
  }
  return inputs;
}

// A file of a folder that is compared is an input too.
void check_summary_file(const std::vector<std::string>& inputs, const std::string& path) {
  check_not_among(inputs, path);
  for (const std::string& input : inputs) {
    if (std::error_code ignored; std::filesystem::is_directory(input, ignored) && names_table_file(path)) {
      check_not_among({std::filesystem::path(input) / std::filesystem::path(path).filename()}, path);
    }
  }
}

void keep_failed(std::vector<const Check*>& selected, const std::vector<CheckRecord>& records) {
  std::set<std::string_view> failed;
  for (const CheckRecord& record : records) {
    if (!record.passed) {
      failed.insert(record.check);
    }
  }
  std::erase_if(selected, [&](const Check* check) { return !failed.contains(check->name); });
  if (selected.empty()) {
    throw NothingFailed(records.empty() ? "the folder knows of no earlier run" : "all of them passed");
  }
}

void deliver(const MailSettings& mail, const Message& message, const std::stop_token& stop) {
  if (mail.obstacle) {
    throw Error(fmt::format("the mail was not sent: {}", mail.obstacle->what()));
  }
  send(mail.server, message, stop);
}

JobResult run_and_report(const Job& job, const Options& run, const std::vector<std::string>& inputs,
                         Observer& observer, JobListener& listener, const std::stop_token& stop) {
  const Stopwatch stopwatch;
  check_run(job, run);
  std::vector<const Check*> selected =
      select_checks(job, run.job.selection, Variables(run.job.set), observer);
  const InputFiles input_files(inputs);
  for (const Check* check : selected) {
    for (const std::string& output : check->options.output.files) {
      input_files.refuse_as_output(output);
    }
    input_files.refuse_as_output(check->options.output.summary);
  }
  const std::string path = run.output.files.empty() ? "" : run.output.files.front();
  const std::unique_ptr<ReportFolder> folder =
      path.empty() ? nullptr : std::make_unique<ReportFolder>(path, inputs);
  const std::unique_ptr<Destination> summary_file = open_summary_file(run);
  if (run.job.failed) {
    keep_failed(selected, read_history(path).checks);
  }
  JobResult result{.title = job.title,
                   .noun = selected.front()->name.empty() ? "table" : "check",
                   .started = std::time(nullptr)};
  run_checks(job, selected, run, folder.get(), result, observer, listener, stop);
  if (result.checks.empty()) {
    throw NothingFailed("the tables that did not pass are gone");
  }
  result.seconds = stopwatch.seconds();

  const MailSettings* const mail = mail_of(job, run);
  const bool owed = folder && folder->mail_owed();
  const bool due = mail != nullptr && mail_is_due(*mail, result, owed);
  if (folder) {
    folder->publish(result, mail == nullptr ? owed : due);
  }
  try {
    if (due) {
      deliver(*mail, compose_mail(*mail, result, path), stop);
    }
  } catch (const Error& error) {
    result.mail_error = error;
  }
  if (due && folder && !result.mail_error) {
    folder->note_mail_sent();
  }
  if (summary_file) {
    summary_file->write(job_as_json(result));
    summary_file->commit();
  }
  return result;
}

}  // namespace

Job job_for_all_tables(const Options& options) {
  check_for_all_tables(options);
  const OutputOptions& output = options.output;
  const bool one_folder =
      output.files.empty() || (output.files.size() == 1 && !names_format(output.files.front()));
  if (!one_folder || (!output.format.empty() && output.format != "text")) {
    throw Error("no table was named, so every table is compared, and each has outputs of its own",
                "give -o FOLDER for them, or choose one with --table");
  }
  Check check{.options = options};
  check.options.output = {.limit = output.limit, .verbatim = output.verbatim};
  check_values(check.options);
  const auto name = [](const std::string& source) {
    return names_database(source) ? db::parse_address(source, std::nullopt).name : source;
  };
  return {.title = fmt::format("{} and {}", name(options.a.source), name(options.b.source)),
          .checks = {check}};
}

JobResult run_job(const Job& job, const Options& run, Observer& observer, JobListener& listener,
                  const std::stop_token& stop) {
  const Stopwatch stopwatch;
  const std::vector<std::string> inputs = inputs_of(job);
  bool may_record = false;
  try {
    check_summary_file(inputs, run.output.summary);
    may_record = true;
    return run_and_report(job, run, inputs, observer, listener, stop);
  } catch (const std::exception& failure) {
    if (may_record) {
      record_failure(run, failure, stopwatch.seconds());
    }
    mail_failure(job, run, failure, observer, stop);
    throw;
  }
}

void mail_failure(const Job& job, const Options& run, const std::exception& failure, Observer& observer,
                  const std::stop_token& stop) {
  const MailSettings* const mail = mail_of(job, run);
  if (mail == nullptr || run.job.dry_run || stop.stop_requested() ||
      dynamic_cast<const NothingFailed*>(&failure) != nullptr) {
    return;
  }
  try {
    deliver(*mail, compose_failure_mail(*mail, job.title, as_error(failure)), stop);
  } catch (const Error& error) {
    observer.notice(error.what());
  }
}

std::string dry_run(const Job& job, const Options& run, Observer& observer) {
  check_run(job, run);
  const Variables variables(run.job.set);
  std::vector<const Check*> selected = select_checks(job, run.job.selection, variables, observer);
  if (run.job.failed) {
    keep_failed(selected, read_history(run.output.files.front()).checks);
  }
  std::string text;
  for (const Check* check : selected) {
    if (check->obstacle) {
      throw Error(*check->obstacle);
    }
    text += plan_in_words(*check, variables);
  }
  if (const MailSettings* const mail = mail_of(job, run)) {
    if (mail->obstacle) {
      throw Error(*mail->obstacle);
    }
    text += fmt::format("mail through {} to {}\n", mail->server.url,
                        counted(mail->to.size() + mail->cc.size() + mail->bcc.size(), "recipient"));
  }
  return text;
}

}  // namespace rowdiff
