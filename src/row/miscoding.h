#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff {

struct CloseConverter {
  void operator()(void* converter) const;
};
using Converter = std::unique_ptr<void, CloseConverter>;

// An `iconv_t` that makes UTF-8. Null if the encoding is unknown.
Converter open_converter(const std::string& encoding);

// What to do about column names that are not UTF-8; empty if all are.
std::string encoding_hint(std::span<const std::string> names, std::string_view option = "--encoding");
// The same for two sides' names; empty unless just one side has such names.
std::string encoding_hint(std::span<const std::string> a, std::span<const std::string> b);

// Whether one text is the other after an accident with encodings: UTF-8 taken for Latin-1, letters replaced
// by question marks, another Unicode normal form, or bytes that are not UTF-8 in place of its letters.
bool is_miscoded(std::string_view one, std::string_view other);

// The common encodings in which `bytes` spell `text`, likeliest first.
std::vector<std::string_view> encodings_between(std::string_view bytes, std::string_view text);

}  // namespace rowdiff
