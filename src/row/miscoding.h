#pragma once

#include <string_view>
#include <vector>

namespace rowdiff {

// Whether one text is the other after an accident with encodings: UTF-8 taken for Latin-1, letters replaced
// by question marks, another Unicode normal form, or bytes that are not UTF-8 in place of its letters.
bool is_miscoded(std::string_view one, std::string_view other);

// The common encodings in which `bytes` spell `text`, likeliest first.
std::vector<std::string_view> encodings_between(std::string_view bytes, std::string_view text);

}  // namespace rowdiff
