#include "job/result.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "report/ansi.h"
#include "report/findings.h"
#include "report/glyph.h"
#include "report/json_object.h"
#include "report/summary_writer.h"

namespace rowdiff {
namespace {

std::string painted_verdict(std::string_view result, bool colour) {
  const std::string_view finished = result == "different" ? ansi::kRed : ansi::kGreen;
  const std::string style = std::string(ansi::kBold).append(result == "error" ? ansi::kYellow : finished);
  return ansi::painted(verdict(result), style, colour);
}

std::string check_as_json(const CheckResult& check) {
  JsonObject object;
  if (check.error) {
    object = JsonObject(failure_as_json(check.error->what(), check.seconds));
    object.text_if_any("hint", check.error->hint());
  } else if (check.summary) {
    object = JsonObject(summary_as_json(*check.summary));
  } else {
    object.text("result", check.result()).flag("passed", false);
    object.text("table_only_in", check.only_in == Side::a ? "a" : "b");
  }
  if (const auto& trend = check.trend) {
    object.count("new", trend->fresh)
        .count("persisting", trend->persisting)
        .count("resolved", trend->resolved);
  }
  if (!check.schema_differences.empty()) {
    object.list("schema_differences", check.schema_differences);
  }
  return object.text_if_any("previous_result", check.earlier_result)
      .text_if_any("doc", check.doc)
      .text_if_any("report", check.stem.empty() ? "" : check.stem + ".html")
      .json();
}

}  // namespace

std::string_view CheckResult::result() const {
  if (error) {
    return "error";
  }
  return summary ? summary->result() : "different";
}

std::size_t JobResult::count(std::string_view result) const {
  return std::ranges::count(checks, result, &CheckResult::result);
}

std::string_view JobResult::result() const {
  for (const std::string_view worst : {"error", "different", "aggregates_equal"}) {
    if (count(worst) > 0) {
      return worst;
    }
  }
  return "equal";
}

bool JobResult::passed() const { return std::ranges::all_of(checks, &CheckResult::passed); }

std::string_view verdict(std::string_view result) {
  if (result == "aggregates_equal") {
    return "Aggregates equal";
  }
  if (result == "equal") {
    return "Equal";
  }
  return result == "different" ? "Different" : "Error";
}

std::string finding(const CheckResult& check) {
  if (check.error) {
    return check.error->what();
  }
  return check.summary ? finding(*check.summary)
                       : fmt::format("the table is only in {}", check.only_in == Side::a ? 'A' : 'B');
}

std::string finding(const JobResult& job) {
  const std::size_t all = job.checks.size();
  const std::size_t failed = job.count("error");
  const std::size_t different = job.count("different");
  const std::string of_all = "of " + counted(all, job.noun);
  const char* const differ = different == 1 ? "differs" : "differ";
  if (failed > 0) {
    return fmt::format("{} {} did not finish{}", grouped(failed), of_all,
                       different == 0 ? "" : fmt::format(", and {} {}", grouped(different), differ));
  }
  if (different > 0) {
    return fmt::format("{} {} {}{}", grouped(different), of_all, differ,
                       job.passed() ? ", which the options allow" : "");
  }
  const std::size_t shallow = job.count("aggregates_equal");
  return (all == 1 ? fmt::format("the one {} matches", job.noun)
                   : fmt::format("all {} match", counted(all, job.noun))) +
         (shallow == 0 ? "" : fmt::format(", {} on aggregates alone", grouped(shallow)));
}

std::string check_in_words(const CheckResult& check, std::size_t name_width, bool colour) {
  const auto padding = [](std::size_t width, std::size_t used) {
    return std::string(width - std::min(width, used), ' ');
  };
  const std::size_t verdict_width = verdict("different").size();
  std::string text =
      fmt::format("{}{}  {}{}  {}", painted_verdict(check.result(), colour),
                  padding(verdict_width, verdict(check.result()).size()), printable(check.name),
                  padding(name_width, display_width(check.name)), printable(finding(check)));
  if (const auto& trend = check.trend; trend && !check.earlier_result.empty() && trend->any()) {
    text += fmt::format(" ({} new, {} persisting, {} resolved)", grouped(trend->fresh),
                        grouped(trend->persisting), grouped(trend->resolved));
  }
  text += '\n';
  const auto add = [&](const std::string& line) {
    text += padding(verdict_width + 4, 0) + printable(line) + '\n';
  };
  if (check.error && !check.error->hint().empty()) {
    add("hint: " + check.error->hint());
  }
  std::ranges::for_each(remarks(check), add);
  return text;
}

std::vector<std::string> remarks(const CheckResult& check) {
  std::vector<std::string> lines;
  if (check.summary) {
    for (const auto& [side, letter] : {std::pair{&check.summary->a, 'A'}, {&check.summary->b, 'B'}}) {
      if (!side->unpaired_columns.empty()) {
        lines.push_back(fmt::format("{} only in {}: {}",
                                    side->unpaired_columns.size() == 1 ? "column" : "columns", letter,
                                    listed(side->unpaired_columns)));
      }
    }
  }
  lines.insert(lines.end(), check.schema_differences.begin(), check.schema_differences.end());
  return lines;
}

std::string job_in_words(const JobResult& job, bool colour) {
  return fmt::format("{}: {}.\n", painted_verdict(job.result(), colour), finding(job));
}

std::string job_as_json(const JobResult& job) {
  JsonObject checks;
  for (const CheckResult& check : job.checks) {
    checks.raw(check.name, check_as_json(check));
  }
  std::vector<std::string> not_run;
  std::ranges::transform(job.kept, std::back_inserter(not_run), &CheckRecord::name);
  return JsonObject()
             .text("result", job.result())
             .flag("passed", job.passed())
             .seconds(job.seconds)
             .raw("checks", checks.json())
             .list("not_run", not_run)
             .json() +
         '\n';
}

}  // namespace rowdiff
