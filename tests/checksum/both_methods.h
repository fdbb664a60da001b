#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/process.h"
#include "support/scratch_database.h"

namespace rowdiff::test {

using Words = std::vector<std::string>;

constexpr Engine kPostgresql = Engine::postgresql;
constexpr Engine kMariadb = Engine::mariadb;

struct Answer {
  Outcome outcome;  // with JSONL
  std::string summary;

  std::uint64_t count(std::string_view member) const;
  bool by_checksums() const { return summary.find(R"("method":"checksum")") != std::string::npos; }
  bool says(std::string_view text) const { return outcome.err.find(text) != std::string::npos; }
};

Answer compare_with(std::string_view method, const ScratchDatabase& a, const ScratchDatabase& b,
                    const Words& options);

// The checksum method's answer. The test fails unless it is also the merge method's, to the byte, but for
// what the summary says of the method.
Answer compare_both_ways(const ScratchDatabase& a, const ScratchDatabase& b, const Words& options);

// What follows FROM for a column `seq` that counts from 1.
std::string series(Engine engine, int last);

}  // namespace rowdiff::test
