#include "row/cell_rule.h"

#include "row/equality.h"
#include "row/hex.h"
#include "row/key_form.h"

namespace rowdiff {
namespace {

constexpr std::uint8_t kAnyDigits = 0xff;
// The form of a float's exact value: 309 digits, two to a byte.
constexpr std::size_t kExactFloatSize = 160;

constexpr std::size_t index_of(auto value) { return static_cast<std::size_t>(value); }

bool has_comma(const Reading& reading) { return reading.side.decimal_comma && is_textual(reading.kind); }

std::string_view format_of(const Reading& reading) {
  return reading.side.date_format && is_textual(reading.kind)
             ? std::string_view(reading.side.date_format->letters())
             : "";
}

Zone zone_of(const Reading& reading) { return reading.kind == Kind::instant ? Zone() : reading.side.zone; }

bool may_unpad(const Reading& reading) {
  return reading.kind == Kind::padded_text || reading.padded_width > 0;
}

bool numbers_read_alike(const Reading& one, const Reading& other) {
  if (one.target == Target::boolean && other.target == Target::boolean) {
    return true;
  }
  // Only a true boolean and a true number share no text but 0 and 1.
  if (one.target == Target::boolean &&
      (one.kind != Kind::boolean || target_of(other.kind) != Target::number)) {
    return false;
  }
  const bool exact = one.kind == Kind::integer || one.kind == Kind::decimal;
  const bool integer_against_float = one.kind == Kind::integer && is_float(other.kind);
  return has_comma(one) == has_comma(other) && !integer_against_float && (!exact || other.leading_zeros);
}

// Whether any text that both sides can send has one meaning.
bool read_alike(const Reading& a, const Reading& b) {
  if ((a.kind == Kind::binary) != (b.kind == Kind::binary)) {
    return false;
  }
  // JSON keeps the spaces around it where text loses them.
  const bool drops_spaces = may_unpad(a) || may_unpad(b) || a.trim || b.trim;
  if (drops_spaces && (a.kind == Kind::json) != (b.kind == Kind::json) && a.target != Target::json) {
    return false;
  }
  if (is_numeric(a.target) && is_numeric(b.target)) {
    return numbers_read_alike(a, b) && numbers_read_alike(b, a);
  }
  if (a.target != b.target) {
    return false;
  }
  switch (a.target) {
    case Target::any:
    case Target::moment:
      return format_of(a) == format_of(b) && (a.target == Target::moment || has_comma(a) == has_comma(b)) &&
             (zone_of(a) == zone_of(b) || a.kind == Kind::date || b.kind == Kind::date);
    case Target::json: return (a.kind == Kind::boolean) == (b.kind == Kind::boolean);
    default: return true;
  }
}

std::uint8_t digits_untouched_by(const FloatContext& floats) {
  if (!is_float(floats.origin) && !is_float(floats.against)) {
    return kAnyDigits;
  }
  return static_cast<std::uint8_t>(
      safe_digits(floats.origin == Kind::float32 ? floats.origin : floats.against));
}

// -?(0|[1-9][0-9]*)(\.[0-9]*)? without the zeros and the point at its end, so that each value has one
// spelling. Empty for anything else.
std::string_view plain_decimal(std::string_view text) {
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  std::size_t end = first;
  while (end < text.size() && is_digit(text[end])) {
    ++end;
  }
  if (end == first || (text[first] == '0' && end > first + 1)) {
    return {};
  }
  if (end < text.size()) {
    std::string_view rest = text.substr(end + 1);
    const std::size_t decimals = take_fraction(rest).size();
    if (text[end] != '.' || !rest.empty()) {
      return {};
    }
    end += decimals == 0 ? 0 : decimals + 1;
  }
  return text.substr(0, end) == "-0" ? "0" : text.substr(0, end);
}

// One to eight digits of padded text. Sets a bit of `faults` if there is another byte among them.
std::uint64_t read_eight(const char* text, std::size_t size, std::uint64_t& faults) {
  std::uint64_t digits = (load<std::uint64_t>(text) ^ 0x3030303030303030) << (64 - (8 * size));
  faults |= ((digits + 0x7676767676767676) | digits) & 0x8080808080808080;
  digits = ((digits * 10) + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = ((digits * 100) + (digits >> 16)) & 0x0000ffff0000ffff;
  return ((digits * 10'000) + (digits >> 32)) & 0xffffffff;
}

// Null unless the cell is a plain integer of at most `max_digits`.
inline char* write_plain_integer(char* to, const Cell& cell, std::size_t max_digits) {
  if (max_digits == 0 || cell.size == 0) {
    return nullptr;
  }
  const bool negative = cell.data[0] == '-';
  const char* const digits = cell.data + (negative ? 1 : 0);
  const std::size_t size = cell.size - (negative ? 1 : 0);
  if (size - 1 >= max_digits || !is_digit(digits[0]) || (digits[0] == '0' && cell.size > 1)) {
    return nullptr;
  }
  std::uint64_t faults = 0;
  std::size_t done = ((size - 1) % 8) + 1;
  std::uint64_t whole = read_eight(digits, done, faults);
  for (; done < size && faults == 0; done += 8) {
    whole = (whole * 100'000'000) + read_eight(digits + done, 8, faults);
  }
  return faults == 0 ? write_whole_part(to, whole, false, negative) : nullptr;
}

template <class T>
std::optional<bool> same_if_read(const std::optional<T>& a, const std::optional<T>& b) {
  return a && b ? std::optional(*a == *b) : std::nullopt;
}

std::optional<bool> same_numbers(std::string_view a, std::string_view b, std::size_t max_digits) {
  if (max_digits != kAnyDigits && std::max(a.size(), b.size()) > max_digits) {
    return std::nullopt;
  }
  if (a == b && !a.empty() && a[0] >= '1' && a[0] <= '9') {
    return true;
  }
  a = plain_decimal(a);
  b = plain_decimal(b);
  return a.empty() || b.empty() ? std::nullopt : std::optional(a == b);
}

// YYYY-MM-DD HH:MM:SS[.F][+00] without the +00 and the zeros that end the fraction.
std::string_view bare_timestamp(std::string_view text) {
  constexpr std::size_t kSize = 19;
  if (text.size() < kSize || text[16] != ':' || text[13] != ':' || text[10] != ' ') {
    return text;
  }
  std::string_view rest = text.substr(kSize);
  std::size_t decimals = 0;
  if (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1])) {
    rest.remove_prefix(1);
    decimals = take_fraction(rest).size();
  }
  return rest.empty() || rest == "+00" ? text.substr(0, kSize + (decimals == 0 ? 0 : decimals + 1)) : text;
}

std::optional<bool> same_moments(std::string_view a, std::string_view b) {
  return bare_timestamp(a) == bare_timestamp(b) ? true : same_if_read(read_moment(a), read_moment(b));
}

std::optional<bool> same_uuids(std::string_view a, std::string_view b) {
  std::array<char, kUuidSize> one{};
  std::array<char, kUuidSize> other{};
  return read_uuid(a, one.data()) && read_uuid(b, other.data()) ? std::optional(one == other) : std::nullopt;
}

}  // namespace

CellRule::CellRule() {
  static const CellRule untyped{Terms()};
  *this = untyped;
}

CellRule::CellRule(const Terms& terms)
    : terms_(std::make_shared<const Terms>(terms)),
      overhead_(kFormOverhead),
      may_forgive_(terms.leniency != Leniency() || terms.tolerance.for_numbers() || terms.tolerance.time),
      form_decides_pairing_(key_forms_decide(terms)) {
  const std::array tags = {Tag::plain, Tag::integer, Tag::real, Tag::blob};
  const auto tags_of = [&](Side side) {
    return std::span(tags).first(terms.of(side).kind == Kind::dynamic ? tags.size() : 1);
  };
  for (const Tag a : tags_of(Side::a)) {
    for (const Tag b : tags_of(Side::b)) {
      const Lane lane = comparing_lane(terms, a, b);
      comparing_[index_of(a)][index_of(b)] = lane;
      same_bytes_are_equal_ = same_bytes_are_equal_ && (a != b || lane.same_text_is_equal);
    }
  }
  comparing_[index_of(Tag::null)][index_of(Tag::null)].same_text_is_equal = true;
  for (const Side side : {Side::a, Side::b}) {
    for (const Tag tag : tags_of(side)) {
      encoding_[index_of(side)][index_of(tag)] = encoding_lane(terms, side, tag);
    }
    if (is_float(terms.of(side).kind) || terms.of(side).kind == Kind::dynamic) {
      overhead_ = kFormOverhead + kExactFloatSize;
    }
  }
  if (terms.leniency.ignore_case || terms.either_is(Kind::json) || terms.leniency.type == Target::json) {
    growth_ = 3;
  }
}

CellRule::Lane CellRule::comparing_lane(const Terms& terms, Tag tag_a, Tag tag_b) {
  const Reading a = reading_against(terms, {}, Side::a, tag_a, tag_b);
  const Reading b = reading_against(terms, {}, Side::b, tag_b, tag_a);
  const Reading lenient_a = reading_against(terms, terms.leniency, Side::a, tag_a, tag_b);
  const Reading lenient_b = reading_against(terms, terms.leniency, Side::b, tag_b, tag_a);
  Lane lane{.same_text_is_equal = read_alike(a, b) && read_alike(lenient_a, lenient_b)};
  // A lane's "equal" is final, so no option may take it back.
  if (terms.leniency.type || (lenient_a.target == Target::any && !lane.same_text_is_equal)) {
    return lane;
  }
  const auto both = [&](Target target) { return a.target == target && b.target == target; };
  const bool has_bytes = a.kind == Kind::binary || b.kind == Kind::binary;
  if ((both(Target::text) && !may_unpad(a) && !may_unpad(b)) ||
      (a.kind == Kind::binary && a.kind == b.kind)) {
    lane.way = Lane::Way::text;
  } else if (both(Target::number) && !has_comma(a) && !has_comma(b)) {
    lane.way = Lane::Way::number;
    lane.max_digits = digits_untouched_by(a.floats);
  } else if (is_numeric(a.target) && is_numeric(b.target) && !both(Target::number)) {
    lane.way = Lane::Way::boolean;
  } else if (both(Target::moment) && format_of(a).empty() && format_of(b).empty() && zone_of(a) == Zone() &&
             zone_of(b) == Zone()) {
    lane.way = Lane::Way::moment;
  } else if (both(Target::uuid) && !has_bytes) {
    lane.way = Lane::Way::uuid;
  }
  return lane;
}

CellRule::Lane CellRule::encoding_lane(const Terms& terms, Side side, Tag tag) {
  using Way = Lane::Way;
  const Reading reading = key_reading(terms, side, tag);
  const std::uint8_t digits = digits_untouched_by(reading.floats);
  const bool exact = digits == kAnyDigits || reading.kind == Kind::integer ||
                     (reading.floats.integer_digits > 0 && !is_float(reading.kind));
  const Lane integer{.way = Way::integer, .max_digits = exact ? std::uint8_t{kMaxWholeDigits} : digits};
  const bool as_it_is = !reading.trim && !reading.fold && !may_unpad(reading);
  if (reading.kind == Kind::binary) {
    return {};
  }
  switch (reading.target) {
    case Target::text: return as_it_is ? Lane{.way = Way::text} : Lane{};
    case Target::ordinal:
      return as_it_is ? Lane{.way = Way::ordinal, .max_digits = kMaxWholeDigits} : integer;
    case Target::number:
      return digits == kAnyDigits && !has_comma(reading)
                 ? Lane{.way = Way::number, .max_digits = kMaxWholeDigits}
                 : integer;
    case Target::boolean: return integer;
    case Target::any: return format_of(reading).empty() ? integer : Lane{};
    case Target::stored: return reading.stored_numbers ? integer : Lane{};
    case Target::moment:
      return format_of(reading).empty() && terms.a.zone == Zone() && terms.b.zone == Zone()
                 ? Lane{.way = Way::moment}
                 : Lane{};
    case Target::uuid: return {.way = Way::uuid};
    default: return {};
  }
}

Verdict CellRule::compare(const Cell& a, const Cell& b) const {
  const Lane lane = comparing_[index_of(a.tag)][index_of(b.tag)];
  if (lane.same_text_is_equal && a.text() == b.text()) {
    return Verdict::equal;
  }
  return lane.way == Lane::Way::text && !may_forgive_ ? Verdict::different : compare_values(lane, a, b);
}

Verdict CellRule::compare_values(Lane lane, const Cell& a, const Cell& b) const {
  std::optional<bool> same;
  switch (lane.way) {
    case Lane::Way::number: same = same_numbers(a.text(), b.text(), lane.max_digits); break;
    case Lane::Way::boolean: same = same_if_read(read_boolean(a.text()), read_boolean(b.text())); break;
    case Lane::Way::moment: same = same_moments(a.text(), b.text()); break;
    case Lane::Way::uuid: same = same_uuids(a.text(), b.text()); break;
    default: break;
  }
  if (same && (*same || !may_forgive_)) {
    return *same ? Verdict::equal : Verdict::different;
  }
  return judge(*terms_, a, b);
}

char* CellRule::encode(Side side, const Cell& cell, char* to) const {
  const Lane lane = encoding_[index_of(side)][index_of(cell.tag)];
  if (char* const end = write_plain_integer(to, cell, lane.max_digits)) {
    return end;
  }
  const bool is_text =
      lane.way == Lane::Way::text ||
      (lane.way == Lane::Way::ordinal && (cell.size <= kMaxWholeDigits || !is_plain_integer(cell.text())));
  return is_text && cell.size > 0 ? write_bytes(to, Lead::text, cell.text())
                                  : encode_value(lane, side, cell, to);
}

[[gnu::noinline]] char* CellRule::encode_value(Lane lane, Side side, const Cell& cell, char* to) const {
  if (cell.null()) {
    return write_lead(to, Lead::null);
  }
  switch (cell.size == 0 ? Lane::Way::general : lane.way) {
    case Lane::Way::number:
      if (const std::optional<Number> number = read_number(cell.text(), false)) {
        return write_number(to, *number);
      }
      break;
    case Lane::Way::moment:
      if (const std::optional<Moment> moment = read_moment(cell.text())) {
        return write_moment(to, *moment);
      }
      break;
    case Lane::Way::uuid:
      if (read_uuid(cell.text(), to + 1)) {
        return write_lead(to, Lead::uuid) + kUuidSize;
      }
      break;
    default: break;
  }
  return write_key(*terms_, side, cell, to);
}

}  // namespace rowdiff
