#include "compare/option_values.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "base/words.h"
#include "compare/resources.h"
#include "rowdiff/error.h"

namespace rowdiff {

std::uint64_t parse_count(const std::string& text) {
  std::uint64_t count = 0;
  if (!parse_whole(text, count)) {
    throw Error(fmt::format("\"{}\" is not a whole number", text));
  }
  return count;
}

namespace {

std::uint64_t parse_from_one_to(std::uint64_t most, const std::string& text) {
  const std::uint64_t count = parse_count(text);
  if (count == 0 || count > most) {
    throw Error(fmt::format("{} is not from 1 to {}", text, most));
  }
  return count;
}

}  // namespace

unsigned parse_threads(const std::string& text) { return parse_from_one_to(1024, text); }

std::size_t parse_shards(const std::string& text) { return parse_from_one_to(10'000, text); }

std::uint64_t parse_size(const std::string& text) {
  const std::string lower = ascii_lower(text);
  const std::size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
  std::string_view unit = without_outer_spaces(std::string_view(lower).substr(digits));
  const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit.front()) + 1;
  unit.remove_prefix(power > 0 ? 1 : 0);
  double number = 0;
  const bool valid =
      parse_whole(lower.substr(0, digits), number) && (unit.empty() || unit == "b" || unit == "ib");
  const double bytes = std::ldexp(number, 10 * static_cast<int>(power));
  if (!valid || bytes > 0x1p60) {
    throw Error(fmt::format("\"{}\" is not a size", text), "write it like 512M or 4G");
  }
  return static_cast<std::uint64_t>(bytes);
}

std::uint64_t parse_memory(const std::string& text) {
  const std::uint64_t bytes = parse_size(text);
  if (bytes < kLeastMemory) {
    throw Error(fmt::format("{} is below the least, 16M", text));
  }
  return bytes;
}

char parse_delimiter(const std::string& text) {
  const std::map<std::string, char> words = {{"\\t", '\t'},      {"tab", '\t'},  {"comma", ','},
                                             {"semicolon", ';'}, {"space", ' '}, {"bar", '|'},
                                             {"pipe", '|'}};
  if (const auto word = words.find(ascii_lower(text)); word != words.end()) {
    return word->second;
  }
  if (text.size() != 1 || text.find_first_of("\"\\\r\n") != std::string::npos) {
    throw Error(fmt::format("\"{}\" cannot separate fields", text), "give one ASCII character, or tab");
  }
  return text.front();
}

SortMode parse_sort_mode(const std::string& text) {
  const std::map<std::string, SortMode> words = {
      {"auto", SortMode::automatic}, {"database", SortMode::database}, {"local", SortMode::local}};
  const auto word = words.find(ascii_lower(text));
  if (word == words.end()) {
    throw Error(fmt::format("\"{}\" is none of auto, database, local", text));
  }
  return word->second;
}

Method parse_method(const std::string& text) {
  const std::string word = ascii_lower(text);
  if (word != "merge" && word != "checksum") {
    throw Error(fmt::format("\"{}\" is neither merge nor checksum", text));
  }
  return word == "merge" ? Method::merge : Method::checksum;
}

}  // namespace rowdiff
