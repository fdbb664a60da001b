#pragma once

#include <array>
#include <string>

#include "compare/resources.h"
#include "pipeline/helpers.h"
#include "sort/dump_format.h"

namespace rowdiff::test {

inline const ResourceOptions kFewResources{.memory = kLeastMemory, .threads = 1};

// Between them the inputs meet every writer, and each input always the same.
inline const char* format_for(std::string_view input) {
  constexpr std::array kFormats = {"text", "csv", "cells", "jsonl", "html"};
  return kFormats.at(body_checksum(input) % kFormats.size());
}

// Changes a dump or a part, mostly inside its compression and checksums, which would stop nearly all other
// changes. The result may exceed `room`.
std::string with_records_mutated(std::string file, std::size_t room, Dice& dice);

}  // namespace rowdiff::test
