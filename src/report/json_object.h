#pragma once

#include <fmt/core.h>

#include <span>
#include <string>

#include "report/json_text.h"

namespace rowdiff {

// Written by hand, because names need the same \udcXX escapes as JSONL.
class JsonObject {
 public:
  JsonObject() = default;
  // Continues an object that was written by this class.
  explicit JsonObject(std::string_view json) : members_(json.substr(1, json.rfind('}') - 1)) {}

  JsonObject& raw(std::string_view name, std::string_view json) {
    members_ += fmt::format("{}{}:{}", members_.empty() ? "" : ",", json_string(name), json);
    return *this;
  }
  JsonObject& text(std::string_view name, std::string_view value) { return raw(name, json_string(value)); }
  JsonObject& text_if_any(std::string_view name, std::string_view value) {
    return value.empty() ? *this : text(name, value);
  }
  JsonObject& flag(std::string_view name, bool value) { return raw(name, value ? "true" : "false"); }
  JsonObject& count(std::string_view name, std::uint64_t value) { return raw(name, std::to_string(value)); }
  JsonObject& seconds(double value) { return raw("seconds", fmt::format("{:.3f}", value)); }
  JsonObject& list(std::string_view name, std::span<const std::string> items) {
    std::string json;
    for (const std::string& item : items) {
      json += (json.empty() ? "" : ",") + json_string(item);
    }
    return raw(name, '[' + json + ']');
  }

  std::string json() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

}  // namespace rowdiff
