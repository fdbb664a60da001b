#include "row/miscoding.h"

#include <iconv.h>

#include <array>

#include <fmt/core.h>
#include "row/unicode.h"

namespace rowdiff {
namespace {

// UTF-8 is usually mistaken for one of the first `kLatinEncodings`.
constexpr std::array kEncodings = {"windows-1252", "iso-8859-1", "windows-1250", "windows-1251",
                                   "cp932",        "gb18030",    "euc-kr",       "big5"};
constexpr std::size_t kLatinEncodings = 2;

// Whether `bytes`, read in an encoding, are `text`.
bool spells(std::size_t encoding, std::string_view bytes, std::string_view text) {
  // Opening one loads a library, so they are kept.
  thread_local std::array<Converter, kEncodings.size()> converters;
  Converter& converter = converters.at(encoding);
  if (!converter) {
    converter = open_converter(kEncodings.at(encoding));
  }
  if (!converter) {
    return false;
  }
  std::string converted(text.size(), '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = converted.data();
  std::size_t from_left = bytes.size();
  std::size_t to_left = converted.size();
  iconv(converter.get(), &from, &from_left, &to, &to_left);
  return from_left == 0 && to_left == 0 && converted == text;
}

bool is_mojibake_of(std::string_view garbled, std::string_view bytes) {
  for (std::size_t encoding = 0; garbled.size() > bytes.size() && encoding < kLatinEncodings; ++encoding) {
    if (spells(encoding, bytes, garbled)) {
      return true;
    }
  }
  return false;
}

// Each character that is not ASCII is kept, or has become ? or U+FFFD: once, or once for each of its bytes.
bool has_replacements(std::string_view damaged, std::string_view text, bool for_each_byte) {
  constexpr std::int32_t kReplacement = 0xfffd;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, first_character(text).size);
    text.remove_prefix(character.size());
    if (damaged.starts_with(character)) {
      damaged.remove_prefix(character.size());
      continue;
    }
    for (std::size_t marks = for_each_byte ? character.size() : 1; marks > 0; --marks) {
      const Character mark = damaged.empty() ? Character() : first_character(damaged);
      if (is_ascii(character[0]) || (mark.code != '?' && mark.code != kReplacement)) {
        return false;
      }
      damaged.remove_prefix(mark.size);
    }
  }
  return damaged.empty();
}

bool is_damaged(std::string_view damaged, std::string_view text) {
  return has_replacements(damaged, text, false) || has_replacements(damaged, text, true) ||
         is_mojibake_of(damaged, text);
}

// The ASCII characters, with one mark for each run of other bytes.
std::string skeleton(std::string_view text) {
  std::string kept;
  for (const char byte : text) {
    if (is_ascii(byte) || !kept.ends_with('\x80')) {
      kept += is_ascii(byte) ? byte : '\x80';
    }
  }
  return kept;
}

}  // namespace

void CloseConverter::operator()(void* converter) const { iconv_close(converter); }

Converter open_converter(const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  return Converter(reinterpret_cast<std::intptr_t>(opened) == -1 ? nullptr : opened);
}

std::string encoding_hint(std::span<const std::string> names, std::string_view option) {
  if (std::ranges::all_of(names, is_utf8)) {
    return {};
  }
  return fmt::format("the header is not UTF-8; name its encoding, as in {} {}", option, kEncodings.front());
}

std::string encoding_hint(std::span<const std::string> a, std::span<const std::string> b) {
  const std::string for_a = encoding_hint(a, "--encoding-a");
  const std::string for_b = encoding_hint(b, "--encoding-b");
  return for_a.empty() || for_b.empty() ? for_a + for_b : "";
}

bool is_miscoded(std::string_view one, std::string_view other) {
  // Normalising takes four times the text's memory, and quadratic time for a long run of accents.
  constexpr std::size_t kMaxNormalised = 4096;
  if (one == other || (std::ranges::all_of(one, is_ascii) && std::ranges::all_of(other, is_ascii))) {
    return false;
  }
  if (is_damaged(one, other) || is_damaged(other, one)) {
    return true;
  }
  const bool one_is_utf8 = is_utf8(one);
  if (one_is_utf8 != is_utf8(other)) {
    return skeleton(one) == skeleton(other) ||
           !(one_is_utf8 ? encodings_between(other, one) : encodings_between(one, other)).empty();
  }
  return std::max(one.size(), other.size()) <= kMaxNormalised && composed(one) == composed(other);
}

std::vector<std::string_view> encodings_between(std::string_view bytes, std::string_view text) {
  std::vector<std::string_view> found;
  for (std::size_t encoding = 0; encoding < kEncodings.size(); ++encoding) {
    if (spells(encoding, bytes, text)) {
      found.emplace_back(kEncodings.at(encoding));
    }
  }
  return found;
}

}  // namespace rowdiff
