#include "db/literal_forms.h"

#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "base/strings.h"
#include "db/sql_text.h"
#include "row/hex.h"
#include "row/spelling.h"
#include "row/unicode.h"

namespace rowdiff::db {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kLongestNumber = 48;

bool is_control(char c) { return static_cast<unsigned char>(c) < ' '; }

bool append_as_decimal(double value, Buffer& out) {
  std::array<char, kLongestNumber> text{};
  const char* const end = fmt::format_to(text.data(), FMT_COMPILE("{}"), value);
  const Number number = read_number({text.data(), end}, false).value_or(Number{});
  const std::size_t start = out.size();
  if (!append_plain(number, out) || !sqlite_reads_exactly(out.view().substr(start))) {
    out.resize(start);
    return false;
  }
  out.append(number.whole() ? ".0" : "");
  return true;
}

}  // namespace

// SQLite reads decimals with a little more than a double's precision and rounds again, so it can miss the
// nearest double. It cannot where digits and divisor are exact and the quotient is not close to a tie.
bool sqlite_reads_exactly(std::string_view decimal) {
  constexpr double kLeastInexactDigits = 1e15;
  constexpr double kMostExactDivisor = 1e22;
  constexpr double kSafeShareOfStep = 0.49;
  double digits = 0;
  double divisor = 1;
  bool after_point = false;
  for (const char c : decimal) {
    if (is_digit(c)) {
      digits = (digits * 10) + (c - '0');
      divisor *= after_point ? 10 : 1;
    }
    after_point = after_point || c == '.';
  }
  if (digits >= kLeastInexactDigits || divisor > kMostExactDivisor) {
    return false;
  }
  const double value = digits / divisor;
  return std::abs(std::fma(value, divisor, -digits)) <=
         kSafeShareOfStep * (value - std::nextafter(value, 0)) * divisor;
}

void append_quoted(std::string_view text, Buffer& out) {
  out.push_back('\'');
  for (std::size_t at = 0; (at = text.find('\'')) != std::string_view::npos; text.remove_prefix(at + 1)) {
    out.append(text.substr(0, at + 1));
    out.push_back('\'');
  }
  out.append(text);
  out.push_back('\'');
}

void append_hex_literal(std::string_view bytes, Buffer& out) {
  out.append("X'");
  append_hex(bytes, out);
  out.push_back('\'');
}

void append_postgresql_text(std::string_view text, Buffer& out) {
  const bool utf8 = is_utf8(text);
  if (utf8 && std::ranges::none_of(text, [](char c) { return c == '\\' || is_control(c); })) {
    append_quoted(text, out);
    return;
  }
  constexpr std::string_view kNamed = "\\\n\r\t";
  out.append("E'");
  for (const char& c : text) {
    if (const std::size_t named = kNamed.find(c); named != std::string_view::npos) {
      out.push_back('\\');
      out.push_back(R"(\nrt)"sv[named]);
    } else if (is_control(c) || (!utf8 && (c & 0x80) != 0)) {
      append_binary({&c, 1}, out);
    } else {
      out.append(c == '\'' ? "''" : std::string_view(&c, 1));
    }
  }
  out.push_back('\'');
}

bool append_postgresql_bits(std::string_view digits, std::size_t bits, Buffer& out) {
  std::string rest(digits);
  std::string binary(bits, '0');
  for (auto bit = binary.rbegin(); bit != binary.rend() && !rest.empty(); ++bit) {
    int carry = 0;
    for (char& digit : rest) {
      carry = (carry * 10) + (digit - '0');
      digit = static_cast<char>('0' + (carry / 2));
      carry %= 2;
    }
    *bit = static_cast<char>('0' + carry);
    rest.erase(0, rest.find_first_not_of('0'));
  }
  out.append("B'" + binary + "'");
  return rest.empty();
}

// What a backslash means depends on sql_mode, and the client drops a CR and stops at a NUL.
void append_mariadb_text(std::string_view text, Buffer& out) {
  if (std::ranges::none_of(text,
                           [](char c) { return c == '\\' || (is_control(c) && c != '\n' && c != '\t'); })) {
    append_quoted(text, out);
    return;
  }
  out.append("_utf8mb4 ");
  append_hex_literal(text, out);
}

// The shell drops a CR and stops at a NUL. Pieces joined by || would soon be nested too deeply, and the bytes
// of a blob mean something else in a UTF-16 database.
void append_sqlite_text(std::string_view text, Buffer& out) {
  if (!is_utf8(text)) {
    out.append("CAST(");
    append_hex_literal(text, out);
    out.append(" AS TEXT)");
    return;
  }
  if (text.find_first_of("\r\0"sv) == std::string_view::npos) {
    append_quoted(text, out);
    return;
  }
  struct Escape {
    std::string_view raw;
    std::string_view mark;
    std::string_view undo;
  };
  constexpr std::array<Escape, 3> kEscapes{{{"\\", "\\b", ", '\\b', '\\')"},
                                            {"\0"sv, "\\0", ", '\\0', char(0))"},
                                            {"\r", "\\r", ", '\\r', char(13))"}}};
  std::string escaped(text);
  std::string undoing;
  for (const Escape& escape : kEscapes) {
    if (text.find(escape.raw) != std::string_view::npos) {
      escaped = replaced(escaped, escape.raw, escape.mark);
      undoing.insert(0, escape.undo);
      out.append("replace(");
    }
  }
  append_quoted(escaped, out);
  out.append(undoing);
}

void append_sqlite_real(double value, Buffer& out) {
  if (std::isinf(value)) {
    out.append(value > 0 ? "9e999" : "-9e999");
    return;
  }
  if (append_as_decimal(value, out)) {
    return;
  }
  // An integer times powers of two, where no step rounds.
  constexpr int kMantissaBits = 53;
  constexpr int kLargestShift = 62;
  int exponent = 0;
  const auto mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(value, &exponent), kMantissaBits));
  exponent -= kMantissaBits;
  out.set_end(fmt::format_to(out.room(kLongestNumber), FMT_COMPILE("({} * 1.0"), mantissa));
  for (int left = std::abs(exponent); left > 0; left -= kLargestShift) {
    out.set_end(fmt::format_to(out.room(kLongestNumber), FMT_COMPILE(" {} {}"), exponent > 0 ? '*' : '/',
                               std::int64_t{1} << std::min(left, kLargestShift)));
  }
  out.push_back(')');
}

}  // namespace rowdiff::db
