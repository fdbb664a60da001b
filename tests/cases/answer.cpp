#include "cases/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <sstream>
#include <stdexcept>

namespace rowdiff::test {
namespace {

namespace json = boost::json;

// Bytes that are not UTF-8 come as lone surrogates, which Boost refuses; here they read as "%e9".
json::value parse(std::string text) {
  for (std::size_t at = 0; (at = text.find("\\udc", at)) != std::string::npos;) {
    text.replace(at, 4, "%");
  }
  return json::parse(text);
}

// Objects may hold more than is wanted, except for a column's causes.
void expect_members(const std::string& path, const json::value* found, const json::value& wanted) {
  expect(found != nullptr, path + " is missing");
  if (!wanted.is_object() || !found->is_object() || path.ends_with(".causes")) {
    expect(*found == wanted, fmt::format("{} is {}, not {}", path, serialize(*found), serialize(wanted)));
    return;
  }
  for (const auto& member : wanted.get_object()) {
    expect_members(path + "." + member.key_c_str(), found->get_object().if_contains(member.key()),
                   member.value());
  }
}

// "< 3", "> 4,NULL" or "~ 2: name,amount".
std::string abbreviate(const json::object& difference) {
  Words key;
  for (const auto& part : difference.at("key").as_object()) {
    key.emplace_back(part.value().is_null() ? "NULL" : std::string(part.value().as_string()));
  }
  const json::string& kind = difference.at("diff").as_string();
  expect(difference.at("a").is_null() == (kind == "only_b") &&
             difference.at("b").is_null() == (kind == "only_a"),
         "the wrong side is absent from " + serialize(difference));
  if (kind != "changed") {
    return fmt::format("{} {}", kind == "only_a" ? '<' : '>', fmt::join(key, ","));
  }
  Words columns;
  for (const json::value& column : difference.at("columns").as_array()) {
    columns.emplace_back(column.as_string());
  }
  return fmt::format("~ {}: {}", fmt::join(key, ","), fmt::join(columns, ","));
}

void expect_differences(const std::string& jsonl, const Words& wanted) {
  Words found;
  std::istringstream lines(jsonl);
  for (std::string line; std::getline(lines, line);) {
    found.push_back(abbreviate(parse(line).as_object()));
  }
  expect(found == wanted, fmt::format("the differences are [{:.300}], not [{}]",
                                      fmt::to_string(fmt::join(found, "; ")), fmt::join(wanted, "; ")));
}

json::object implied_summary(const ComparisonCase& expected, bool swapped) {
  if (expected.status == 2) {
    return {{"result", "error"}, {"passed", false}};
  }
  const auto count = [&](char mark) -> std::uint64_t {
    return std::ranges::count(expected.differences, mark, [](const std::string& line) { return line.at(0); });
  };
  const std::uint64_t only_a = count(swapped ? '>' : '<');
  const std::uint64_t only_b = count(swapped ? '<' : '>');
  const std::uint64_t paired = expected.equal + count('~');
  return {{"result", expected.status == 0 && expected.differences.empty() ? "equal" : "different"},
          {"passed", expected.status == 0},
          {"equal", expected.equal},
          {"changed", count('~')},
          {"only_a", only_a},
          {"only_b", only_b},
          {"rows_a", paired + only_a},
          {"rows_b", paired + only_b}};
}

}  // namespace

void expect(bool holds, const std::string& otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

std::string check_answer(const Trial& trial, const ComparisonCase& expected) {
  trial.folder->write("summary.json", "");
  const Words names_before = trial.folder->names();
  const Outcome outcome = trial.compare({"--format=jsonl", "--summary=summary.json"});
  expect(outcome.status == expected.status,
         fmt::format("the status is {}, not {}: {:.300}{:.400}", outcome.status, expected.status, outcome.out,
                     outcome.err));
  const json::value summary = parse(trial.folder->read("summary.json"));
  expect(trial.folder->names() == names_before, "a file was left behind");

  if (trial.extent != Extent::all_rows) {
    expect_differences(outcome.out, expected.differences);
    expect_members("summary", &summary,
                   trial.extent == Extent::aggregates ? json::object{{"result", "aggregates_equal"}}
                                                      : json::object{{"result", "different"}, {"absent", 0}});
    return outcome.out;
  }

  if (!trial.swapped) {
    expect_differences(outcome.out, expected.differences);
    expect_members("summary", &summary, parse(expected.summary));
  }
  expect_members("summary", &summary, implied_summary(expected, trial.swapped));
  if (!trial.swapped && !trial.renamed) {
    for (const std::string& message : expected.messages) {
      expect(outcome.err.find(message) != std::string::npos,
             fmt::format("\"{}\" is not in: {}", message, outcome.err));
    }
  }
  return outcome.out;
}

}  // namespace rowdiff::test
