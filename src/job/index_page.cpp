#include "job/index_page.h"

#include <fmt/chrono.h>

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "index.css.h"
#include "index.html.h"
#include "report/findings.h"
#include "report/html/page.h"

namespace rowdiff {
namespace {

std::string moment(std::int64_t time) { return fmt::format("{:%F %R} UTC", fmt::gmtime(time)); }

std::string time_taken(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  return seconds < 60 ? fmt::format("{:.2f} s", seconds) : fmt::format("{} min {} s", whole / 60, whole % 60);
}

Html header(std::string_view aside, std::string_view result, std::string_view words) {
  return html(R"(<header><p class="masthead"><b>rowdiff</b> <span>{}</span></p>)"
              R"(<h1 class="verdict {}"><b>{}</b> <span>{}</span></h1></header>)",
              aside, result, verdict(result), words);
}

Html document(std::string_view result, std::string_view title, const Html& body) {
  return page(fmt::format("{}: {}", verdict(result), title), body, {page_style(), assets::kIndexCss}, {});
}

Html badge(std::string_view result) { return html(R"(<b class="kind {}">{}</b>)", result, verdict(result)); }

Html name_of(const std::string& name, const std::string& stem, bool linked) {
  return linked && !stem.empty() ? html(R"(<a href="{}.html">{}</a>)", replaced(stem, "%", "%25"), name)
                                 : escaped(name);
}

Html aside(std::string_view text) { return text.empty() ? Html() : html("<br><small>{}</small>", text); }

Html figure(std::string_view label, std::uint64_t number, std::string_view tone = "") {
  return html(R"(<td class="figure {}" data-label="{}">{}</td>)", number == 0 ? "zero" : tone, label,
              grouped(number));
}

Html about(const CheckResult& check, bool linked) {
  constexpr std::size_t kMostRemarks = 8;
  std::string doc(without_outer_spaces(check.doc));
  std::ranges::replace_if(doc, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
  Html cell = html("<b>{}</b>{}", name_of(check.name, check.stem, linked), aside(doc));
  std::vector<std::string> lines = remarks(check);
  // The figures cannot tell why such a check passed or did not.
  if (check.summary && (check.summary->trail_ended || (check.summary->different() && check.passed()))) {
    lines.insert(lines.begin(), finding(check));
  }
  if (lines.size() > kMostRemarks) {
    lines[kMostRemarks - 1] =
        fmt::format("and {} more, which summary.json lists", grouped(lines.size() - kMostRemarks + 1));
    lines.resize(kMostRemarks);
  }
  if (check.summary) {
    std::ranges::move(extent(*check.summary), std::back_inserter(lines));
  }
  lines.insert(lines.end(), check.notices.begin(), check.notices.end());
  for (const std::string& line : lines) {
    cell += html(R"(<br><small class="remark">{}</small>)", line);
  }
  return cell;
}

Html row(const CheckResult& check, bool linked, bool with_trend) {
  Html cells;
  if (check.error || !check.summary) {
    cells = html(R"(<td class="finding" colspan="{}">{}{}</td>)", with_trend ? 8 : 5, finding(check),
                 aside(check.error ? check.error->hint() : ""));
  } else {
    const Summary& summary = *check.summary;
    cells =
        html("{}{}{}{}{}", figure("Rows in A", summary.a.rows), figure("Rows in B", summary.b.rows),
             figure("Changed", summary.changed, "changed"), figure("Only in A", summary.a.unpaired, "only_a"),
             figure("Only in B", summary.b.unpaired, "only_b"));
    if (const Trend trend = check.trend.value_or(Trend()); with_trend) {
      cells += html("{}{}{}", figure("New", trend.fresh, "different"), figure("Persisting", trend.persisting),
                    figure("Resolved", trend.resolved, "equal"));
    }
  }
  const bool turned = !check.earlier_result.empty() && check.earlier_result != check.result();
  return html(
      "<tr><td>{}{}</td><th scope=\"row\" align=\"left\">{}</th>{}<td class=\"figure zero\" "
      "data-label=\"Time\">{}</td></tr>\n",
      badge(check.result()), aside(turned ? "was: " + ascii_lower(verdict(check.earlier_result)) : ""),
      about(check, linked), cells, time_taken(check.seconds));
}

Html kept_section(const JobResult& job, bool linked) {
  Html rows;
  for (const CheckRecord& record : job.kept) {
    rows += html(
        "<tr><td>{}</td><th scope=\"row\" align=\"left\">{}</th><td class=\"figure zero\">{}</td></tr>\n",
        badge(record.result), name_of(record.name, record.stem, linked), moment(record.time));
  }
  return job.kept.empty()
             ? Html()
             : html(
                   R"(<h2>Not run this time</h2><table class="card checks kept" cellpadding="4"><tbody>{}</tbody></table>)",
                   rows);
}

}  // namespace

std::vector<const CheckResult*> by_urgency(const JobResult& job) {
  std::vector<const CheckResult*> checks;
  checks.reserve(job.checks.size());
  for (const CheckResult& check : job.checks) {
    checks.push_back(&check);
  }
  std::ranges::sort(checks, {}, [](const CheckResult* check) {
    return std::tuple(!check->error, check->passed(), check->result() != "different", check);
  });
  return checks;
}

Html index_page(const JobResult& job, bool linked, std::string_view footnote) {
  const bool with_trend =
      std::ranges::any_of(job.checks, [](const CheckResult& check) { return !check.earlier_result.empty(); });
  Html rows;
  for (const CheckResult* check : by_urgency(job)) {
    rows += row(*check, linked, with_trend);
  }
  const std::string run =
      fmt::format("{} · {} · {}", job.title, moment(job.started), time_taken(job.seconds));
  return document(
      job.result(), job.title,
      filled(assets::kIndexHtml,
             {{"header", header(run, job.result(), finding(job))},
              {"noun", escaped(job.noun == "table" ? "Table" : "Check")},
              {"trend", with_trend ? html("<th>New</th><th>Persisting</th><th>Resolved</th>") : Html()},
              {"rows", rows},
              {"kept", kept_section(job, linked)},
              {"footnote", footnote.empty() ? Html() : html(R"(<p class="footnote">{}</p>)", footnote)}}));
}

Html page_without_rows(const CheckResult& check) {
  return document(
      check.result(), check.name,
      html(
          R"({}<p class="card message">{}{}</p><p class="footnote"><a href="index.html">All results</a></p>)",
          header(moment(std::time(nullptr)), check.result(), check.name), finding(check),
          aside(check.error ? check.error->hint() : "")));
}

}  // namespace rowdiff
