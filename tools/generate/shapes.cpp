#include "shapes.h"

#include <fmt/compile.h>

#include <array>

#include "random.h"
#include "rowdiff/error.h"

namespace rowdiff::generate {
namespace {

using Out = fmt::memory_buffer;
using namespace std::string_view_literals;

constexpr std::array kStatuses{"new"sv, "paid"sv, "shipped"sv, "delivered"sv, "returned"sv, "cancelled"sv};
constexpr std::array kWords{
    "leave"sv,  "parcel"sv, "with"sv,   "neighbour"sv, "call"sv,   "before"sv, "noon"sv,    "fragile"sv,
    "side"sv,   "door"sv,   "urgent"sv, "invoice"sv,   "second"sv, "floor"sv,  "ring"sv,    "twice"sv,
    "return"sv, "label"sv,  "inside"sv, "weekdays"sv,  "only"sv,   "keep"sv,   "upright"sv, "reception"sv,
    "gate"sv,   "code"sv,   "needed"sv, "replaces"sv,  "order"sv,  "spare"sv,  "parts"sv,   "enclosed"sv};

// Takes a number below `bound` out of `random`, and leaves the rest for the next.
unsigned take(std::uint64_t& random, unsigned bound) {
  const auto taken = static_cast<unsigned>(random % bound);
  random /= bound;
  return taken;
}

void write_number(Out& out, std::uint64_t number) {
  const fmt::format_int digits(number);
  out.append(digits.data(), digits.data() + digits.size());
}

void write_two_digits(Out& out, char before, unsigned number) {
  out.push_back(before);
  out.push_back(static_cast<char>('0' + number / 10));
  out.push_back(static_cast<char>('0' + number % 10));
}

void write_words(Out& out, std::uint64_t& random, unsigned count) {
  for (unsigned word = 0; word < count; ++word) {
    if (word > 0) {
      out.push_back(' ');
    }
    out.append(kWords[take(random, kWords.size())]);
  }
}

void write_day(Out& out, std::uint64_t& random) {
  write_number(out, 2020 + take(random, 6));
  write_two_digits(out, '-', 1 + take(random, 12));
  write_two_digits(out, '-', 1 + take(random, 28));
}

void id(Out& out, Draw draw) { write_number(out, draw.id); }

void uuid(Out& out, Draw draw) {
  const std::uint64_t unique = scramble(draw.id);
  fmt::format_to(fmt::appender(out), FMT_COMPILE("{:08x}-{:04x}-4{:03x}-8{:03x}-{:012x}"), unique >> 32,
                 (unique >> 16) & 0xffff, draw.random & 0xfff, (draw.random >> 12) & 0xfff,
                 (draw.random >> 32 << 16) | (unique & 0xffff));
}

void account(Out& out, Draw draw) {
  fmt::format_to(fmt::appender(out), FMT_COMPILE("europe/retail/customer-accounts/{:08}"), draw.id / 100);
}

void reference(Out& out, Draw draw) {
  out.append("PURCHASE-ORDER"sv);
  write_two_digits(out, '-', draw.id % 100);
}

void customer(Out& out, Draw draw) { write_number(out, 1 + take(draw.random, 1'000'000)); }

void quantity(Out& out, Draw draw) { write_number(out, take(draw.random, 10'000)); }

void amount(Out& out, Draw draw) {
  const unsigned cents = take(draw.random, 500'000) + (draw.altered ? 137 : 0);
  write_number(out, cents / 100);
  write_two_digits(out, '.', cents % 100);
}

void status(Out& out, Draw draw) { out.append(kStatuses[take(draw.random, kStatuses.size())]); }

// One in ten needs quotes, and one in fifty is NULL.
void note(Out& out, Draw draw) {
  const unsigned percentile = take(draw.random, 100);
  if (percentile < 10) {
    out.push_back('"');
    write_words(out, draw.random, 2);
    out.append(percentile < 2 ? R"(, ""soon"" )"sv : ", "sv);
    write_words(out, draw.random, 2);
    out.push_back('"');
  } else if (percentile < 98) {
    write_words(out, draw.random, 3 + take(draw.random, 3));
  }
}

// About 900 bytes, with commas, quotes and line ends.
void letter(Out& out, Draw draw) {
  constexpr std::array kBreaks{", "sv, ". "sv, ".\n"sv, R"( ""as agreed"" )"sv};
  out.push_back('"');
  for (unsigned phrases = 6 + draw.random % 20; phrases > 0; --phrases) {
    std::uint64_t random = scramble(draw.random + phrases);
    write_words(out, random, 8);
    out.append(kBreaks[take(random, kBreaks.size())]);
  }
  out.push_back('"');
}

void day(Out& out, Draw draw) { write_day(out, draw.random); }

void moment(Out& out, Draw draw) {
  write_day(out, draw.random);
  write_two_digits(out, ' ', take(draw.random, 24));
  write_two_digits(out, ':', take(draw.random, 60));
  write_two_digits(out, ':', take(draw.random, 60));
}

void flag(Out& out, Draw draw) { out.append(take(draw.random, 8) == 0 ? "true"sv : "false"sv); }

void weight(Out& out, Draw draw) {
  write_number(out, take(draw.random, 100));
  write_two_digits(out, '.', take(draw.random, 100));
  write_number(out, 1 + take(draw.random, 9));
}

// Seven rows in ten are one tenant's.
void tenant(Out& out, Draw draw) {
  write_number(out, take(draw.random, 10) < 7 ? 500 : take(draw.random, 1000));
}

// Dense at first, and ever sparser.
void sparse_id(Out& out, Draw draw) { write_number(out, draw.id + (draw.id * draw.id / 1000)); }

std::vector<Column> orders_keyed_by(std::vector<Column> columns) {
  columns.insert(columns.end(), {{"customer_id", "integer", customer},
                                 {"amount", "decimal(12,2)", amount},
                                 {"status", "varchar(12)", status},
                                 {"note", "varchar(80)", note},
                                 {"created_at", "timestamp", moment},
                                 {"due_on", "date", day},
                                 {"gift", "boolean", flag},
                                 {"weight", "double precision", weight}});
  return columns;
}

std::vector<Column> widened(std::vector<Column> columns, std::size_t width) {
  const std::array<Column, 4> kinds{{{"count", "integer", quantity},
                                     {"state", "varchar(12)", status},
                                     {"ratio", "double precision", weight},
                                     {"day", "date", day}}};
  while (columns.size() < width) {
    Column column = kinds[columns.size() % kinds.size()];
    column.name += fmt::format("_{}", columns.size());
    columns.push_back(std::move(column));
  }
  return columns;
}

}  // namespace

std::vector<Column> shape_named(std::string_view name) {
  const Column integer_key{"id", "bigint", id, true};
  if (name == "orders") {
    return orders_keyed_by({integer_key});
  }
  if (name == "uuid") {
    return orders_keyed_by({{"id", "uuid", uuid, true}});
  }
  if (name == "prefix") {
    return orders_keyed_by(
        {{"account", "varchar(40)", account, true}, {"reference", "varchar(20)", reference, true}});
  }
  if (name == "skewed") {
    return orders_keyed_by({{"tenant", "integer", tenant, true}, {"id", "bigint", sparse_id, true}});
  }
  if (name == "wide") {
    return widened(orders_keyed_by({integer_key}), 100);
  }
  if (name == "narrow") {
    return {integer_key, {"amount", "decimal(12,2)", amount}, {"status", "varchar(12)", status}};
  }
  if (name == "text") {
    return {integer_key, {"letter", "text", letter}, {"amount", "decimal(12,2)", amount}};
  }
  throw Error(fmt::format("there is no shape named {}", name));
}

}  // namespace rowdiff::generate
