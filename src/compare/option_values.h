#pragma once

#include <cstdint>
#include <string>

#include "rowdiff/options.h"

// The values of options, from text. Each throws Error for a bad one.
namespace rowdiff {

std::uint64_t parse_count(const std::string& text);
unsigned parse_threads(const std::string& text);
std::size_t parse_shards(const std::string& text);
std::uint64_t parse_size(const std::string& text);
std::uint64_t parse_memory(const std::string& text);
char parse_delimiter(const std::string& text);
SortMode parse_sort_mode(const std::string& text);
Method parse_method(const std::string& text);

}  // namespace rowdiff
