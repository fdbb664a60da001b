#include "checksum/both_methods.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support/scratch_folder.h"
#include "support/summary_text.h"

namespace rowdiff::test {

std::uint64_t Answer::count(std::string_view member) const {
  const std::string start = fmt::format("\"{}\":", member);
  REQUIRE(summary.find(start) != std::string::npos);
  return std::stoull(summary.substr(summary.find(start) + start.size()));
}

Answer compare_with(std::string_view method, const ScratchDatabase& a, const ScratchDatabase& b,
                    const Words& options) {
  const ScratchFolder folder;
  Command command{.arguments = {build_path("rowdiff"), a.source(), b.source(), "--format=jsonl",
                                "--summary=summary.json", fmt::format("--method={}", method)},
                  .folder = folder.path()};
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  return {.outcome = run(command), .summary = folder.read("summary.json")};
}

Answer compare_both_ways(const ScratchDatabase& a, const ScratchDatabase& b, const Words& options) {
  const Answer merged = compare_with("merge", a, b, options);
  Answer answer = compare_with("checksum", a, b, options);
  const std::string context = fmt::format("{} against {} with {}: {}", name_of(a.engine()),
                                          name_of(b.engine()), fmt::join(options, " "), answer.outcome.err);
  INFO(context);
  CHECK(merged.outcome.status < 2);
  CHECK(answer.outcome.status == merged.outcome.status);
  CHECK(without_costs(answer.summary) == without_costs(merged.summary));
  const bool same_output = answer.outcome.out == merged.outcome.out;
  CHECK(same_output);
  CHECK(answer.says("takes over") != answer.by_checksums());
  // The merge would cover up for a checksum statement that a server refuses.
  CHECK_FALSE(answer.says("SQLSTATE"));
  return answer;
}

std::string series(Engine engine, int last) {
  return engine == Engine::postgresql
             ? fmt::format("generate_series(1::bigint, {}) seq", last)
             : fmt::format("(select cast(seq as signed) as seq from seq_0_to_{} where seq > 0) numbers",
                           last);
}

}  // namespace rowdiff::test
