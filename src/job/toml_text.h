#pragma once

#include <toml++/toml.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rowdiff/error.h"

// Reading TOML so that every mistake is told with its line.
namespace rowdiff {

toml::table parse_toml(std::string_view text, const std::string& path);

// A key and its value. Each accessor throws Error if the value is of another type.
struct Entry {
  std::string key;
  const toml::node* value = nullptr;

  std::string place() const;  // FILE:LINE
  [[noreturn]] void fail(std::string_view cause, std::string hint = {}) const;
  [[noreturn]] void fail_unknown(std::string_view where, std::span<const std::string> known) const;

  std::string text() const;                // not empty
  std::vector<std::string> texts() const;  // one, or an array of them
  bool flag() const;
  std::uint64_t count() const;
  // Text, or a number as text.
  std::string scalar() const;
  // Relative to the folder of the file.
  std::string path(const std::string& written) const;
  // Of a table, in the order of the file.
  std::vector<Entry> members() const;
  // Of an array, each under this key; any other value stands for an array of one.
  std::vector<Entry> items() const;

  // Runs `work`, and puts the place before the message of its Error.
  template <class Work>
  auto at(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Error(place() + ": " + error.what(), error.hint());
    }
  }
};

// The value of the environment variable that the entry names. If there is none, that becomes the obstacle.
std::optional<std::string> secret_named_by(const Entry& entry, std::optional<Error>& obstacle);

}  // namespace rowdiff
