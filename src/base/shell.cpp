#include "base/shell.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace rowdiff {

std::string shell_word(std::string_view text) {
  const auto is_safe = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("%+-./:=_").find(c) != std::string_view::npos;
  };
  if (!text.empty() && text[0] != '=' && std::ranges::all_of(text, is_safe)) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char c : text) {
    word += c == '\'' ? std::string_view(R"('\'')") : std::string_view(&c, 1);
  }
  return word + '\'';
}

std::string option_with(std::string_view option, std::string_view value) {
  return fmt::format("{}{}{}", option, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

std::vector<std::string> shell_words(std::string_view text) {
  std::vector<std::string> words(text.empty() ? 0 : 1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\'') {
      quoted = !quoted;
    } else if (!quoted && text[i] == ' ') {
      words.emplace_back();
    } else {
      words.back() += text.at(!quoted && text[i] == '\\' ? ++i : i);
    }
  }
  return words;
}

}  // namespace rowdiff
