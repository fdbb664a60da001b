#include "db/writing/capacity.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/words.h"
#include "row/json_form.h"
#include "row/moment.h"
#include "row/number.h"
#include "row/unicode.h"

namespace rowdiff::db {
namespace {

constexpr std::string_view kFits;
constexpr std::string_view kOutOfRange = "it is out of range";
constexpr std::string_view kRounded = "it would be rounded";

bool is_within(const Capacity::Range& range, std::int64_t number) {
  return number >= range.least && (number < 0 || static_cast<std::uint64_t>(number) <= range.greatest);
}

std::string_view integer_misfit(const Capacity::Range& range, std::string_view text) {
  if (std::int64_t number = 0; parse_whole(text, number)) {
    return is_within(range, number) || (number == 0 && range.zero_too) ? kFits : kOutOfRange;
  }
  std::uint64_t large = 0;
  return parse_whole(text, large) && large <= range.greatest ? kFits : kOutOfRange;
}

// MariaDB rounds the part after the point by itself, which can move a double that has no more digits than
// its column.
bool survives_rounding(std::string_view text, std::int64_t decimals) {
  double value = 0;
  const double scale = std::pow(10.0, decimals);
  return parse_whole(text, value) &&
         std::floor(value) + (std::rint((value - std::floor(value)) * scale) / scale) == value;
}

std::string_view number_misfit(const Capacity& capacity, Kind kind, std::string_view text) {
  if (capacity.is_unsigned && text.starts_with('-') && text != "-0") {
    return kOutOfRange;
  }
  if (!capacity.whole_digits || !capacity.decimals) {
    return kFits;
  }
  const Number number = read_number(text, true).value_or(Number{});
  if (number.size() == 0) {
    return number.finite() || number.rank == Number::Rank::nan ? kFits : kOutOfRange;
  }
  if (number.point > *capacity.whole_digits) {
    return kOutOfRange;
  }
  const bool kept = kind == Kind::float64 ? survives_rounding(text, *capacity.decimals)
                                          : number.size() - number.point <= *capacity.decimals;
  return kept ? kFits : kRounded;
}

std::string_view time_misfit(const Capacity& capacity, Kind kind, std::string_view text) {
  if (!capacity.range && !capacity.decimals) {
    return kFits;
  }
  const Moment time = (kind == Kind::time ? read_span(text) : read_moment(text)).value_or(Moment{});
  const bool zero = time == Moment{.rank = Moment::Rank::zero_date};
  if (capacity.range && !(time.regular() ? is_within(*capacity.range, time.seconds) : zero)) {
    return kOutOfRange;
  }
  return capacity.decimals && std::ssize(time.fraction) > *capacity.decimals ? kRounded : kFits;
}

// A set comes back with its members once each, in their declared order.
bool is_set_of(const std::vector<std::string>& members, std::string_view text) {
  auto next = members.begin();
  for (std::size_t start = 0; !text.empty() && start <= text.size(); ++next) {
    const std::string_view member = text.substr(start, text.find(',', start) - start);
    next = std::find(next, members.end(), member);
    if (next == members.end()) {
      return false;
    }
    start += member.size() + 1;
  }
  return true;
}

// Whatever is not JSON has no literal, so it need not be told apart here.
std::string_view json_misfit(std::string_view json) {
  std::vector<std::set<std::string>> objects;
  std::string_view last_string;
  Buffer name;
  for (std::size_t at = 0; at < json.size(); ++at) {
    if (json[at] == '"') {
      const std::size_t start = at++;
      for (; at < json.size() && json[at] != '"'; at += json[at] == '\\' ? 2 : 1) {
        if (json.substr(at).starts_with("\\u0000")) {
          return "it has a NUL character";
        }
      }
      last_string = json.substr(start, at + 1 - start);
    } else if (json[at] == '{') {
      objects.emplace_back();
    } else if (json[at] == '}' && !objects.empty()) {
      objects.pop_back();
    } else if (json[at] == ':' && !objects.empty() && read_json(last_string, name) &&
               !objects.back().emplace(name.view()).second) {
      return "it has two members of one name";
    }
  }
  return kFits;
}

std::string_view text_misfit(const Capacity& capacity, std::string_view text) {
  if (text.size() > capacity.max_bytes ||
      (text.size() > capacity.max_characters && count_characters(text) > capacity.max_characters)) {
    return "it is too long";
  }
  if (text.size() < capacity.min_bytes) {
    return "it would be padded";
  }
  if (capacity.members && capacity.is_set) {
    return is_set_of(*capacity.members, text) ? kFits : "it is not a list of the members, in their order";
  }
  if (capacity.members && std::ranges::find(*capacity.members, text) == capacity.members->end()) {
    return "it is not one of the members";
  }
  return capacity.parsed_json ? json_misfit(text) : kFits;
}

}  // namespace

std::vector<std::int64_t> sizes_in(std::string_view sized_type) {
  std::vector<std::int64_t> sizes;
  for (std::size_t at = sized_type.find('('); at < sized_type.size() && sized_type[at] != ')';) {
    const std::size_t end = sized_type.find_first_of(",)", at + 1);
    if (std::int64_t size = 0; parse_whole(sized_type.substr(at + 1, end - at - 1), size)) {
      sizes.push_back(size);
    }
    at = end;
  }
  return sizes;
}

void Capacity::limit_digits(std::string_view sized_type) {
  if (const std::vector<std::int64_t> sizes = sizes_in(sized_type); sizes.size() == 2) {
    whole_digits = sizes[0] - sizes[1];
    decimals = sizes[1];
  }
}

std::string_view Capacity::misfit(Kind kind, const Cell& cell) const {
  switch (kind) {
    case Kind::dynamic:
      return storage_class && cell.tag != *storage_class ? "it is of another storage class" : kFits;
    case Kind::integer: return range ? integer_misfit(*range, cell.text()) : kFits;
    case Kind::decimal:
    case Kind::float32:
    case Kind::float64: return number_misfit(*this, kind, cell.text());
    case Kind::time:
    case Kind::timestamp:
    case Kind::instant: return time_misfit(*this, kind, cell.text());
    default: return text_misfit(*this, cell.text());
  }
}

}  // namespace rowdiff::db
