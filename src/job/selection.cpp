#include "job/selection.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.h"
#include "base/words.h"
#include "db/sql_text.h"
#include "job/job_options.h"
#include "job/tables.h"
#include "report/glyph.h"

namespace rowdiff {

std::vector<const Check*> select_checks(const Job& job, const std::vector<std::string>& words,
                                        const Variables& variables, Observer& observer) {
  std::vector<std::string> known;
  for (const Check& check : job.checks) {
    known.push_back(check.name);
    known.insert(known.end(), check.tags.begin(), check.tags.end());
  }
  for (const std::string& word : words) {
    if (std::ranges::count(known, word) == 0) {
      const std::string likely = nearest(word, known);
      throw Error(
          fmt::format("{}: there is no check or tag \"{}\"", job.files.front(), word),
          likely.empty() ? "--dry-run lists the checks" : fmt::format("did you mean \"{}\"?", likely));
    }
  }
  const auto is_given = [&](const std::string& word) { return std::ranges::count(words, word) != 0; };
  std::vector<const Check*> selected;
  for (const Check& check : job.checks) {
    if (check.enabled &&
        (words.empty() || is_given(check.name) || std::ranges::any_of(check.tags, is_given))) {
      selected.push_back(&check);
      for (const VariableUse& use : check.variables) {
        variables.require(use.name, use.place);
      }
    } else if (is_given(check.name)) {
      observer.notice(fmt::format("{}: not run, since it has enabled = false", check.name));
    }
  }
  if (selected.empty()) {
    throw Error(job.files.front() + ": no check is selected", "a check with enabled = false never runs");
  }
  return selected;
}

std::string plan_in_words(const Check& check, const Variables& variables) {
  std::string text = printable(check.name) + '\n';
  const auto add = [&](std::string_view name, std::string_view value) {
    text += fmt::format("  {}{}{}\n", name, value.empty() ? "" : ": ",
                        printable(replaced(without_outer_spaces(value), "\n", " ")));
  };
  const auto add_sql = [&](std::string_view name, std::string_view sql) {
    add(name, variables.filled(sql, [](std::string_view value) { return db::enclosed(value, '\''); }));
  };
  const auto add_scripts = [&](std::string_view name, std::vector<std::string> Scripts::* part) {
    for (std::size_t side = 0; side < 2; ++side) {
      for (const std::string& sql : check.scripts.at(side).*part) {
        add_sql(fmt::format("{}-{}", name, "ab"[side]), sql);
      }
    }
  };
  add("a", without_secrets(check.options.a.source));
  add("b", without_secrets(check.options.b.source));
  add_scripts("setup", &Scripts::setup);
  for (const auto& [name, value] : check.options.given) {
    takes_sql(*comparison_option(name)) ? add_sql(name, value) : add(name, value);
  }
  for (std::size_t i = 0; i < check.levels.size(); ++i) {
    add(fmt::format("level {} key", i + 1), listed(check.levels[i].key));
    add_sql(fmt::format("level {} query-a", i + 1), check.levels[i].query_a);
    add_sql(fmt::format("level {} query-b", i + 1), check.levels[i].query_b);
  }
  if (is_for_all_tables(check)) {
    add("one check for each table", "");
  }
  add_scripts("teardown", &Scripts::teardown);
  return text;
}

}  // namespace rowdiff
