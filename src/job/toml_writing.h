#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace rowdiff {

// TOML can hold nothing else, so other text is spelled out.
std::string as_utf8(std::string_view text);

// A name that TOML can hold and that is not yet taken. It is added to `taken`.
std::string unique_name(const std::string& name, std::set<std::string>& taken);

std::string toml_string(std::string_view text);
std::string toml_key(std::string_view text);
std::string toml_array(std::span<const std::string> texts);

}  // namespace rowdiff
