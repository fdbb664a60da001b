#include "report/sql/shortcut.h"

#include <string>

#include "db/literal_forms.h"
#include "report/put.h"
#include "row/value.h"

namespace rowdiff {
namespace {

using db::Engine;

constexpr std::size_t kFloatDigits = safe_digits(Kind::float64);
constexpr std::size_t kDaySize = 10;
constexpr std::size_t kTimestampSize = 19;
constexpr std::size_t kMostAdded = 8;

std::size_t digits_at(std::string_view text, std::size_t start) {
  std::size_t end = start;
  while (end < text.size() && is_digit(text[end])) {
    ++end;
  }
  return end - start;
}

// The size of the point and the digits after it, less the zeros at their end. `text` loses them all.
std::size_t take_decimals(std::string_view& text) {
  if (text.size() < 2 || text[0] != '.' || !is_digit(text[1])) {
    return 0;
  }
  text.remove_prefix(1);
  const std::size_t decimals = take_fraction(text).size();
  return decimals == 0 ? 0 : decimals + 1;
}

// Whether the padded text starts with bytes from `least` to `greatest`, place by place.
bool starts_within(const char* text, const char* least, const char* greatest) {
  const auto bytes = load<ByteVector>(text);
  const auto outside = std::bit_cast<std::array<std::uint64_t, 2>>((bytes < load<ByteVector>(least)) |
                                                                   (bytes > load<ByteVector>(greatest)));
  return (outside[0] | (outside[1] & 0xffff)) == 0;
}

int two_digits(const char* text) { return ((text[0] - '0') * 10) + (text[1] - '0'); }

// Leap days take the general way.
bool starts_with_day(std::string_view padded) {
  const char* const text = &padded.front();
  constexpr std::array<int, 20> kDaysInMonth{0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return padded.size() >= kDaySize && starts_within(text, "1000-00-00      ", "9999-19-39      ") &&
         static_cast<unsigned>(two_digits(text + 8) - 1) <
             static_cast<unsigned>(kDaysInMonth.at(two_digits(text + 5)));
}

// SQLite takes no such text for a number.
bool is_plainly_text(std::string_view text) {
  const auto letter = static_cast<char>(text[0] | 0x20);
  return (letter >= 'a' && letter <= 'z' && letter != 'i' && letter != 'n') || (starts_with_day(text));
}

}  // namespace

Shortcut::Shortcut(const Terms& terms, Engine engine, const db::SqlColumn& column,
                   const db::Capacity& capacity)
    : engine_(engine) {
  const Kind kind = terms.b.kind;
  const auto spells_its_own_way = [](const SideTerms& side) {
    return side.decimal_comma || side.date_format;
  };
  if ((!is_textual(terms.a.kind) && terms.a.kind != kind) || terms.a.kind == Kind::other ||
      terms.leniency.type) {
    return;
  }
  if (kind == Kind::text || kind == Kind::padded_text) {
    way_ = Way::text;
    max_size_ = std::min(capacity.max_characters, capacity.max_bytes);
  } else if (spells_its_own_way(terms.a) || spells_its_own_way(terms.b)) {
    way_ = Way::none;
  } else if (kind == Kind::dynamic) {
    choose_for_sqlite(terms.a.kind == Kind::dynamic ? Affinity::none : terms.b.affinity, capacity);
  } else if (kind == Kind::boolean) {
    way_ = Way::boolean;
  } else if (kind == Kind::integer || kind == Kind::decimal || kind == Kind::float64) {
    choose_for_number(column, capacity);
  } else if (kind == Kind::date || kind == Kind::timestamp || kind == Kind::instant) {
    choose_for_time(terms, capacity);
  }
}

void Shortcut::choose_for_sqlite(Affinity affinity, const db::Capacity& capacity) {
  max_size_ = db::Capacity::kUnbounded;
  max_decimals_ = kFloatDigits;
  is_float_ = affinity == Affinity::real;
  if (affinity == Affinity::text) {
    way_ = Way::text;
  } else if (capacity.storage_class == Tag::integer && affinity != Affinity::none) {
    way_ = Way::number;
    max_decimals_ = 0;
  } else if (!capacity.storage_class && affinity != Affinity::none) {
    way_ = Way::number_or_text;
  }
}

void Shortcut::choose_for_number(const db::SqlColumn& column, const db::Capacity& capacity) {
  is_float_ = column.column.kind == Kind::float64;
  may_be_negative_ = !capacity.is_unsigned;
  max_size_ = std::max<std::int64_t>(capacity.whole_digits.value_or(kFloatDigits), 0);
  max_decimals_ = std::max<std::int64_t>(capacity.decimals.value_or(kFloatDigits), 0);
  if (capacity.range) {
    may_be_negative_ = capacity.range->least < 0;
    max_size_ = std::to_string(capacity.range->greatest).size() - 1;
    max_decimals_ = 0;
  }
  const bool plain = column.column.kind == Kind::integer ? capacity.range && capacity.range->least <= 0
                                                         : capacity.decimals >= 0 || !capacity.decimals;
  way_ = plain && column.type != "money" && !(is_float_ && capacity.decimals) ? Way::number : Way::none;
}

void Shortcut::choose_for_time(const Terms& terms, const db::Capacity& capacity) {
  is_instant_ = terms.b.kind == Kind::instant;
  few_years_ = capacity.range.has_value();
  max_decimals_ = capacity.decimals.value_or(0);
  if (terms.b.kind == Kind::date) {
    way_ = Way::day;
  } else if (terms.a.zone == (is_instant_ ? Zone() : terms.b.zone)) {
    way_ = Way::time;
  }
}

bool Shortcut::append(const Cell& cell, Buffer& out) const {
  if (way_ == Way::none || cell.tag != Tag::plain || cell.size == 0) {
    return false;
  }
  const std::string_view text = cell.text();
  char* const to = out.room(text.size() + kMostAdded);
  char* end = nullptr;
  switch (way_) {
    case Way::text: end = put_text(to, text); break;
    case Way::number: end = put_number(to, text); break;
    case Way::number_or_text: end = is_plainly_text(text) ? put_text(to, text) : put_number(to, text); break;
    case Way::day:
      end = text.size() == kDaySize && starts_with_day(text) ? put_time(to, text) : nullptr;
      break;
    case Way::time:
      end = text.size() >= kTimestampSize && starts_with_day(text) ? put_time(to, text) : nullptr;
      break;
    default:
      if (const std::optional<bool> truth = read_boolean(text)) {
        end = *truth ? put(to, "TRUE") : put(to, "FALSE");
      }
  }
  if (end != nullptr) {
    out.set_end(end);
  }
  return end != nullptr;
}

char* Shortcut::put_text(char* to, std::string_view text) const {
  const auto special = [](ByteVector bytes) { return (bytes < ' ') | (bytes == '\'') | (bytes == '\\'); };
  *to++ = '\'';
  if (text.size() > max_size_ || text.ends_with(' ') || !copy_if_plain(to, text, special)) {
    return nullptr;
  }
  return put(to + text.size(), "'");
}

char* Shortcut::put_number(char* to, std::string_view text) const {
  const std::size_t sign = text[0] == '-' ? 1 : 0;
  const std::size_t whole = digits_at(text, sign);
  std::string_view rest = text.substr(sign + whole);
  const std::size_t decimals = take_decimals(rest);
  // Leading zeros are text, -0 is 0, and a small float has an exponent.
  if (whole == 0 || !rest.empty() || whole > max_size_ || decimals > max_decimals_ + 1 ||
      whole + decimals > kFloatDigits || (sign == 1 && !may_be_negative_) ||
      (text[sign] == '0' &&
       (whole > 1 || (decimals == 0 ? sign == 1 : text.substr(sign).starts_with("0.000"))))) {
    return nullptr;
  }
  text = text.substr(0, sign + whole + decimals);
  if (engine_ == Engine::sqlite && decimals > 0 && !db::sqlite_reads_exactly(text)) {
    return nullptr;
  }
  const bool quoted = is_float_ && engine_ == Engine::postgresql;
  to = copy_padded(quoted ? put(to, "'") : to, text.data(), text.size());
  if (is_float_ && engine_ == Engine::mariadb) {
    return put(to, "e0");
  }
  if (is_float_ && engine_ == Engine::sqlite && decimals == 0) {
    return put(to, ".0");
  }
  return quoted ? put(to, "'") : to;
}

// The text starts with a day.
char* Shortcut::put_time(char* to, std::string_view text) const {
  if (way_ == Way::time) {
    std::string_view rest = text.substr(kTimestampSize);
    const std::size_t decimals = take_decimals(rest);
    const std::string_view year = text.substr(0, 4);
    if (!starts_within(text.data() + kDaySize - 1, "0 00:00:00      ", "9 29:59:59      ") ||
        two_digits(text.data() + kDaySize + 1) > 23 || decimals > max_decimals_ + 1 ||
        !(rest.empty() || (is_instant_ && (rest == "+00" || rest == "Z"))) ||
        (few_years_ && (year < "1971" || year > "2037"))) {
      return nullptr;
    }
    text = text.substr(0, kTimestampSize + decimals);
  }
  to = copy_padded(put(to, "'"), text.data(), text.size());
  return is_instant_ && engine_ == Engine::postgresql ? put(to, "+00'") : put(to, "'");
}

}  // namespace rowdiff
