#include "job/toml_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include <cctype>
#include "base/environment.h"
#include "base/words.h"

namespace rowdiff {

namespace {

// The parser limits how deeply values nest, but overflows its stack on a key such as a.a.a... No text or
// comment looks like one.
void refuse_deep_keys(std::string_view text, const std::string& path) {
  constexpr std::size_t kMostKeyParts = 64;
  std::size_t line = 1;
  std::size_t dots = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (byte == '\n') {
      ++line;
      dots = 0;
      quote = 0;
    } else if (quote != 0) {
      at += quote == '"' && byte == '\\' && !text.substr(at + 1).starts_with('\n') ? 1 : 0;
      quote = byte == quote ? '\0' : quote;
    } else if (byte == '"' || byte == '\'') {
      quote = byte;
    } else if (byte == '.' && !text.substr(at + 1).starts_with('.')) {
      ++dots;
    } else if (std::ispunct(static_cast<unsigned char>(byte)) != 0 && byte != '_' && byte != '-') {
      dots = 0;
    }
    if (dots == kMostKeyParts) {
      throw Error(fmt::format("{}:{}: a key has more parts than the limit of {}", path, line, kMostKeyParts));
    }
  }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& path) {
  refuse_deep_keys(text, path);
  try {
    return toml::parse(text, std::string_view(path));
  } catch (const toml::parse_error& error) {
    throw Error(fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()),
                "the file has to be TOML, in which text stands in quotes");
  }
}

std::string Entry::place() const {
  return fmt::format("{}:{}", *value->source().path, value->source().begin.line);
}

void Entry::fail(std::string_view cause, std::string hint) const {
  throw Error(fmt::format("{}: {}", place(), cause), std::move(hint));
}

void Entry::fail_unknown(std::string_view where, std::span<const std::string> known) const {
  const std::string likely = nearest(key, known);
  fail(fmt::format("\"{}\" is not a setting of {}", key, where),
       likely.empty() ? "it takes " + listed(known) : fmt::format("did you mean \"{}\"?", likely));
}

std::string Entry::text() const {
  if (!value->is_string()) {
    fail(key + " takes text, in quotes");
  }
  const std::string& result = value->as_string()->get();
  if (result.empty() || result.find('\0') != std::string::npos) {
    fail(key + (result.empty() ? " is empty" : " holds a NUL character"));
  }
  return result;
}

std::vector<std::string> Entry::texts() const {
  std::vector<std::string> result;
  std::ranges::transform(items(), std::back_inserter(result), &Entry::text);
  return result;
}

bool Entry::flag() const {
  if (!value->is_boolean()) {
    fail(key + " takes true or false, without quotes");
  }
  return value->as_boolean()->get();
}

std::uint64_t Entry::count() const {
  if (!value->is_integer() || value->as_integer()->get() < 0) {
    fail(key + " takes a whole number");
  }
  return value->as_integer()->get();
}

std::string Entry::scalar() const {
  if (value->is_number()) {
    return value->is_integer() ? std::to_string(value->as_integer()->get())
                               : fmt::format("{}", value->as_floating_point()->get());
  }
  return value->is_string() && value->as_string()->get().empty() ? "" : text();
}

std::string Entry::path(const std::string& written) const {
  const std::filesystem::path folder = std::filesystem::path(*value->source().path).parent_path();
  // With a folder before it, "-" is no longer standard input or output.
  return (folder.empty() && written == "-" ? "." : folder) / written;
}

std::vector<Entry> Entry::members() const {
  if (!value->is_table()) {
    fail(key + " takes a table of settings");
  }
  std::vector<Entry> result;
  for (const auto& [name, member] : *value->as_table()) {
    result.push_back({.key = std::string(name.str()), .value = &member});
  }
  std::ranges::sort(result, [](const Entry& one, const Entry& other) {
    return one.value->source().begin < other.value->source().begin;
  });
  return result;
}

std::vector<Entry> Entry::items() const {
  if (!value->is_array()) {
    return {*this};
  }
  std::vector<Entry> result;
  for (const toml::node& item : *value->as_array()) {
    result.push_back({.key = key, .value = &item});
  }
  return result;
}

std::optional<std::string> secret_named_by(const Entry& entry, std::optional<Error>& obstacle) {
  const std::string name = entry.text();
  // It is not repeated, since it may be the secret itself.
  if (ascii_lower(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    entry.fail(entry.key + " takes the name of an environment variable");
  }
  if (std::optional<std::string> value = environment(name)) {
    return value;
  }
  obstacle = Error(fmt::format("{}: the environment variable {} is not set", entry.place(), name));
  return std::nullopt;
}

}  // namespace rowdiff
