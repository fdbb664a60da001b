#include <fmt/chrono.h>

#include "base/lines.h"
#include "job/result.h"
#include "report/html/html.h"
#include "report/summary_writer.h"

// What is safe in HTML is safe in XML, since characters that cannot be seen are spelled out.
namespace rowdiff {
namespace {

Html lines_of(const std::string& text) {
  Html lines;
  for (const std::string_view line : lines_in(text)) {
    lines += html("{}\n", line);
  }
  return lines;
}

Html test_case(const JobResult& job, const CheckResult& check) {
  const Html words = lines_of(check.summary && !check.error ? summary_in_words(*check.summary, false)
                                                            : check_in_words(check, 0, false));
  const std::string_view element = check.error ? "error" : "failure";
  return html("    <testcase classname=\"{}\" name=\"{}\" time=\"{}\">\n      {}\n    </testcase>\n",
              job.title, check.name, check.seconds,
              check.passed() ? html("<system-out>{}</system-out>", words)
                             : html(R"(<{} type="{}" message="{}">{}</{}>)", element, check.result(),
                                    finding(check), words, element));
}

}  // namespace

std::string job_as_junit(const JobResult& job) {
  Html cases;
  for (const CheckResult& check : job.checks) {
    cases += test_case(job, check);
  }
  const std::size_t errors = job.count("error");
  const std::size_t failures =
      job.checks.size() - errors - std::ranges::count_if(job.checks, &CheckResult::passed);
  const Html totals = html(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{}")", job.title,
                           job.checks.size(), failures, errors, job.seconds);
  return html(
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n"
             "  <testsuite {} skipped=\"0\" timestamp=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
             totals, totals, fmt::format("{:%FT%T}", fmt::gmtime(job.started)), cases)
      .markup;
}

}  // namespace rowdiff
