#pragma once

#include <string>
#include <string_view>
#include <vector>

// Commands that users paste into a shell.
namespace rowdiff {

// In single quotes, unless it needs none.
std::string shell_word(std::string_view text);

// `--key id`, in a form that holds for any value.
std::string option_with(std::string_view option, std::string_view value);

// The words of a text that the two functions above made.
std::vector<std::string> shell_words(std::string_view text);

}  // namespace rowdiff
