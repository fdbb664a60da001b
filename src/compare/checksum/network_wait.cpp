#include "compare/checksum/network_wait.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/deadline.h"
#include "base/parallel.h"
#include "db/errand.h"

namespace rowdiff {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds kShortRun{1};
// In bytes a second. About here, a server sends rows as fast as it hashes them.
constexpr double kFastLink = 40e6;
constexpr std::uint64_t kLeastProbe = 64'000;
constexpr std::uint64_t kLargestProbe = 1'000'000;

Seconds time_to_send(db::Errand& errand, std::uint64_t bytes, const std::stop_token& stop) {
  const auto start = std::chrono::steady_clock::now();
  errand.ask(fmt::format("SELECT repeat('x', {})", bytes), stop);
  return std::chrono::steady_clock::now() - start;
}

// A first try may meet a connection that has cooled down, or a busy machine, so a slow one is made again.
bool link_took(Seconds time, SqlSource& source, std::uint64_t bytes, const std::stop_token& stop) {
  const std::uint64_t size = std::clamp(bytes / 32, kLeastProbe, kLargestProbe);
  const Seconds slow(static_cast<double>(size) /
                     std::min(kFastLink, static_cast<double>(bytes) / time.count()));
  db::Errand errand(source);
  // A lane streams, while ODBC waits a round trip for each page.
  const Seconds delay =
      source.session().connection->odbc() == nullptr ? time_to_send(errand, 1, stop) : Seconds();
  const auto is_slow = [&] { return time_to_send(errand, size, stop) - delay >= slow; };
  return is_slow() && is_slow();  // NOLINT(misc-redundant-expression)
}

}  // namespace

bool network_took_most_of(Seconds time, const std::array<SqlSource*, 2>& sources,
                          const std::array<std::uint64_t, 2>& bytes, const std::stop_token& stop) {
  const std::uint64_t least = std::min(bytes[0], bytes[1]);
  if (time < kShortRun || least < kLeastProbe || static_cast<double>(least) / time.count() > kFastLink) {
    return false;
  }
  // Both at once, as they were read, since they may share a link.
  std::array<bool, 2> slow{};
  const LinkedStop linked(stop);
  run_parallel(2, linked.source(), [&](unsigned side) {
    slow.at(side) = link_took(time / 2, *sources.at(side), bytes.at(side), linked.source().get_token());
  });
  return slow[0] || slow[1];
}

}  // namespace rowdiff
