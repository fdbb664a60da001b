#include "ui/results.h"

#include "base/file.h"
#include "base/shell.h"
#include "job/index_page.h"
#include "job/job_options.h"
#include "report/html/rows_section.h"
#include "report/summary_writer.h"
#include "ui/json.h"

namespace rowdiff::ui {
namespace {

// Text is escaped, so every < in a document starts a tag.
std::string body_of(std::string_view document) {
  constexpr std::string_view kOpening = "<main>";
  document = document.substr(0, document.rfind("</main>"));
  return std::string(document.substr(document.find(kOpening) + kOpening.size()));
}

// The options of a remedy, as [[NAME, VALUE]...].
std::string remedy_json(const std::string& remedy) {
  const std::vector<std::string> words = shell_words(remedy);
  std::vector<std::array<std::string, 2>> options;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::size_t equals = words[i].find('=');
    auto& [name, value] =
        options.emplace_back(std::array<std::string, 2>{words[i].substr(0, equals).substr(2)});
    if (equals != std::string::npos) {
      value = words[i].substr(equals + 1);
    } else if (comparison_option(name)->arity != Arity::flag) {
      value = words.at(++i);
    }
  }
  return json_array(options, [](const auto& option) { return json_array(option, json_string); });
}

}  // namespace

std::string overview_json(const JobResult& job) {
  return JsonObject().text("markup", body_of(index_page(job, true).markup)).json();
}

std::string result_json(const CheckResult& check, const std::string& report) {
  if (check.error) {
    throw Error(*check.error);
  }
  const Summary& summary = *check.summary;
  std::string markup = body_of(read_file(report));
  const bool paged = summary.written > 0 && !summary.aggregates_only;
  if (paged) {
    markup.erase(markup.find(R"(<section class="rows">)"));
    markup += rows_section(summary, {}, {}).markup;
  }
  const auto as_json = [](const ColumnSummary& column) {
    return JsonObject()
        .text("name", column.name)
        .count("changed", column.changed)
        .raw("remedy", remedy_json(column.remedy))
        .json();
  };
  return JsonObject()
      .text("markup", markup)
      .count("differences", paged ? summary.written : 0)
      .raw("columns", json_array(summary.columns, as_json))
      .raw("keyRemedy", remedy_json(summary.key_mismatch ? summary.key_mismatch->remedy : ""))
      .list("notices", check.notices)
      .raw("summary", summary_as_json(summary))
      .json();
}

}  // namespace rowdiff::ui
