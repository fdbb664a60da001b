#pragma once

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <numeric>
#include <random>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff::test {

// Thins long loops and large inputs for slow builds: where `variable` is set to N, to one in N, rounded up.
// The turns keep their order, and `seed` decides which they are.
class Share {
 public:
  explicit Share(std::string_view seed = {}, const char* variable = "ROWDIFF_ONE_IN")
      : one_in_(std::getenv(variable) == nullptr ? 1 : std::stoul(std::getenv(variable))),
        engine_(std::hash<std::string_view>()(seed)) {}

  std::size_t amount(std::size_t whole) const { return (whole + one_in_ - 1) / one_in_; }

  template <std::ranges::sized_range Range>
  auto of(const Range& all) {
    std::vector<std::ranges::range_value_t<Range>> kept;
    const auto count = static_cast<std::ptrdiff_t>(amount(std::ranges::size(all)));
    std::sample(all.begin(), all.end(), std::back_inserter(kept), count, engine_);
    return kept;
  }

  std::vector<std::size_t> between(std::size_t first, std::size_t end) {
    std::vector<std::size_t> all(end - first);
    std::iota(all.begin(), all.end(), first);
    return of(all);
  }

 private:
  std::size_t one_in_;
  std::mt19937_64 engine_;
};

}  // namespace rowdiff::test
