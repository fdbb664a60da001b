#include "compare/checksum/method.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "base/words.h"
#include "compare/checksum/network_wait.h"
#include "compare/side_options.h"
#include "report/findings.h"

namespace rowdiff {

MethodSteps::MethodSteps(Method method, const Pairing& pairing, const std::array<Source*, 2>& sources,
                         Observer& observer, std::stop_token stop)
    : method_(method),
      pairing_(pairing),
      sources_(able_to_hash(sources)),
      observer_(observer),
      stop_(std::move(stop)),
      bytes_before_(bytes_read()) {
  if (method == Method::merge) {
    return;
  }
  // A fault in the user's SQL or in the connection comes again in the merge, which reports it.
  try {
    rule_out();
  } catch (const Error& error) {
    throw_if_cancelled(stop_);
    observer_.notice(fmt::format("the merge method takes over from checksums: {}", error.what()));
  }
}

void MethodSteps::rule_out() {
  if (sources_[0] == nullptr) {
    throw Error("they need whole tables or queries of PostgreSQL, MariaDB or MySQL on both sides");
  }
  Checksums checksums(pairing_, sources_, checksum_rows_, stop_);
  narrowing_ = drill_down(checksums, observer_);
  for (std::size_t side = 0; side < 2; ++side) {
    sources_.at(side)->narrow(narrowing_->conditions.at(side));
  }

  observer_.detail(
      fmt::format("ruling out {} took {:.3f} s", counted(narrowing_->equal, "row"), stopwatch_.seconds()));
}

void MethodSteps::complete(MergeCounts& counts, bool to_its_end) const {
  if (!narrowing_) {
    return;
  }
  for (std::size_t side = 0; side < 2; ++side) {
    if (to_its_end &&
        counts.equal + counts.changed + counts.unpaired.at(side) != narrowing_->rows_left.at(side)) {
      throw on_side(static_cast<Side>(side),
                    Error(fmt::format("{}: its rows changed between the checksums and their reading",
                                      sources_.at(side)->traits().name),
                          "--method merge runs a query once, and needs no snapshot"));
    }
    counts.duplicate_keys.at(side) += narrowing_->repeated_keys;
  }
  counts.equal += narrowing_->equal;
}

void MethodSteps::describe(Summary& summary) const {
  if (narrowing_) {
    summary.method = "checksum";
    summary.ruled_out = narrowing_->equal;
  }
  summary.a.fetched = summary.a.rows - summary.ruled_out + checksum_rows_[0];
  summary.b.fetched = summary.b.rows - summary.ruled_out + checksum_rows_[1];
  summary.waited_for_network = method_ == Method::merge && checksums_would_help(summary);
}

std::array<std::uint64_t, 2> MethodSteps::bytes_read() const {
  if (sources_[0] == nullptr) {
    return {};
  }
  return {sources_[0]->session().bytes_read, sources_[1]->session().bytes_read};
}

bool MethodSteps::checksums_would_help(const Summary& summary) const {
  constexpr std::uint64_t kFewDiffer = 100;

  if (sources_[0] == nullptr || differing_rows(summary) > summary.equal / kFewDiffer) {
    return false;
  }
  const std::array<std::uint64_t, 2> bytes = bytes_read();
  try {
    plan_checksums(pairing_, sources_);
    return network_took_most_of(std::chrono::duration<double>(stopwatch_.seconds()), sources_,
                                {bytes[0] - bytes_before_[0], bytes[1] - bytes_before_[1]}, stop_);
  } catch (const Error& error) {
    observer_.detail(fmt::format("checksums would not help: {}", error.what()));
    return false;
  }
}

}  // namespace rowdiff
