#include "row/exact_sum.h"

#include <algorithm>
#include <optional>

namespace rowdiff {
namespace {

void add_at(std::vector<std::int64_t>& places, std::size_t place, std::int64_t amount) {
  if (place >= places.size()) {
    places.resize(place + 1);
  }
  places[place] += amount;
}

// The digits of `sign` times the places, lowest first; nothing if that is negative.
std::optional<std::string> carried(const std::vector<std::int64_t>& places, std::int64_t sign) {
  std::string digits;
  std::int64_t carry = 0;
  for (std::size_t place = 0; place < places.size() || carry > 0; ++place) {
    carry += place < places.size() ? sign * places[place] : 0;
    const std::int64_t digit = ((carry % 10) + 10) % 10;
    digits += static_cast<char>('0' + digit);
    carry = (carry - digit) / 10;
  }
  return carry < 0 ? std::nullopt : std::optional(digits);
}

}  // namespace

void ExactSum::add(const Number& number) {
  for (std::int64_t i = 0; i < number.size(); ++i) {
    const std::int64_t power = number.point - 1 - i;
    if (power < kMostPlaces && power >= -kMostPlaces) {
      add_at(power < 0 ? decimals_ : whole_, static_cast<std::size_t>(power < 0 ? -power - 1 : power),
             number.negative ? -number.digit(i) : number.digit(i));
    }
  }
}

void ExactSum::add(const ExactSum& other) {
  for (std::size_t place = 0; place < other.whole_.size(); ++place) {
    add_at(whole_, place, other.whole_[place]);
  }
  for (std::size_t place = 0; place < other.decimals_.size(); ++place) {
    add_at(decimals_, place, other.decimals_[place]);
  }
}

std::string ExactSum::text() const {
  std::vector<std::int64_t> places(decimals_.rbegin(), decimals_.rend());
  places.insert(places.end(), whole_.begin(), whole_.end());
  places.push_back(0);
  const std::optional<std::string> positive = carried(places, 1);
  std::string text = positive ? *positive : carried(places, -1).value();
  text.insert(decimals_.size(), ".");
  text.erase(std::max(text.find_last_not_of('0'), decimals_.size() + 1) + 1);
  text.erase(0, text.find_first_not_of('0'));
  text.erase(0, text.starts_with('.') ? 1 : 0);
  text += positive ? "" : "-";
  return {text.rbegin(), text.rend()};
}

}  // namespace rowdiff
