#include "job/variables.h"

#include <fmt/core.h>

#include <utility>

#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

struct Mention {
  std::size_t start = 0;
  std::size_t end = 0;
  std::string name;
};

bool is_name(std::string_view text) {
  const std::string lower = ascii_lower(text);
  return lower.find_first_of("abcdefghijklmnopqrstuvwxyz_") == 0 && lower != "match" && lower != "null" &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz_-0123456789") == std::string::npos;
}

std::vector<Mention> mentions_in(std::string_view sql) {
  std::vector<Mention> mentions;
  for (std::size_t start = 0; (start = sql.find("{{", start)) != std::string_view::npos; ++start) {
    const std::size_t close = sql.find_first_of("{}", start + 2);
    const std::string_view name = without_outer_spaces(sql.substr(start + 2, close - start - 2));
    if (close != std::string_view::npos && sql.substr(close).starts_with("}}") && is_name(name)) {
      mentions.push_back({.start = start, .end = close + 2, .name = std::string(name)});
    }
  }
  return mentions;
}

[[noreturn]] void throw_in_quotes(const Mention& mention) {
  throw Error("{{" + mention.name + "}} stands in quotes",
              "leave them out; a variable is filled in with quotes of its own");
}

}  // namespace

std::vector<std::string> variables_in(std::string_view sql) {
  std::vector<std::string> names;
  for (const Mention& mention : mentions_in(sql)) {
    if (sql.substr(0, mention.start).ends_with('\'') || sql.substr(mention.end).starts_with('\'')) {
      throw_in_quotes(mention);
    }
    names.push_back(mention.name);
  }
  return names;
}

Variables::Variables(const std::vector<std::string>& entries) {
  for (const std::string& entry : entries) {
    const std::size_t equals = entry.find('=');
    const std::string name = entry.substr(0, equals);
    if (equals == std::string::npos || !is_name(name)) {
      throw Error(fmt::format("--set: \"{}\" is not NAME=VALUE", entry),
                  "write it like --set day=2027-01-31");
    }
    const std::string value = entry.substr(equals + 1);
    // An unset variable in a script must not make both sides select nothing.
    if (value.empty() || value.find("{{") != std::string::npos) {
      throw Error(fmt::format("--set {}: the value {}", name, value.empty() ? "is empty" : "holds {{"));
    }
    if (values_.emplace(name, value).first->second != value) {
      throw Error(fmt::format("--set {} is given more than once", name));
    }
  }
}

void Variables::require(const std::string& name, const std::string& place) const {
  if (values_.contains(name)) {
    return;
  }
  std::vector<std::string> known;
  known.reserve(values_.size());
  for (const auto& [other, value] : values_) {
    known.push_back(other);
  }
  const std::string likely = nearest(name, known);
  throw Error(fmt::format("{}: {{{{{}}}}} has no value", place, name),
              fmt::format("{}add --set {}=VALUE",
                          likely.empty() ? "" : "did you mean {{" + likely + "}}? If not, ", name));
}

std::string Variables::filled(std::string_view sql, const Quoter& quoted) const {
  std::string result;
  std::size_t done = 0;
  for (const Mention& mention : mentions_in(sql)) {
    if (const auto value = values_.find(mention.name); value != values_.end()) {
      result.append(sql.substr(done, mention.start - done)).append(quoted(value->second));
      done = mention.end;
    }
  }
  return result.append(sql.substr(done));
}

std::string Variables::filled(std::string_view sql, const Quoter& quoted, const db::Lexicon& lexicon) const {
  std::string result;
  std::string code;  // since the last comment
  while (!sql.empty()) {
    const db::Token token = db::first_token(sql, lexicon);
    sql.remove_prefix(token.text.size());
    const std::vector<Mention> inside = mentions_in(token.text);
    if (inside.empty() || values_.empty()) {
      code += token.text;
    } else if (token.blank) {
      result += filled(std::exchange(code, ""), quoted).append(token.text);
    } else {
      throw_in_quotes(inside.front());
    }
  }
  return result + filled(code, quoted);
}

}  // namespace rowdiff
