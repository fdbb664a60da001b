#pragma once

#include <algorithm>
#include <string>

#include "report/json_object.h"
#include "rowdiff/error.h"

namespace rowdiff::ui {

// `as_json` gives each item's JSON.
template <class Items, class AsJson>
std::string json_array(const Items& items, AsJson as_json) {
  std::string json = "[";
  for (const auto& item : items) {
    json += (json.size() > 1 ? "," : "") + as_json(item);
  }
  return json + ']';
}

inline std::string failure_json(const Error& failure) {
  return JsonObject().text("error", failure.what()).text("hint", failure.hint()).json();
}

}  // namespace rowdiff::ui
