#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "row/number.h"

namespace rowdiff {

// A sum of decimals that neither overflows nor depends on their order.
class ExactSum {
 public:
  // The most digits on either side of the point. PostgreSQL keeps no more decimals.
  static constexpr std::int64_t kMostPlaces = 16'383;

  // The number is finite. Its digits beyond `kMostPlaces` are left out.
  void add(const Number& number);
  void add(const ExactSum& other);

  // Without an exponent or spare zeros, so each value has one text.
  std::string text() const;

 private:
  // The signed sum of the digits at each place, from the point outwards. Nothing is carried before `text`.
  std::vector<std::int64_t> whole_;
  std::vector<std::int64_t> decimals_;
};

}  // namespace rowdiff
