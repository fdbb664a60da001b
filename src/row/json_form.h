#pragma once

#include <string_view>

#include "base/buffer.h"

namespace rowdiff {

// Fills `out` with bytes that are the same just for documents of the same structure: spacing, escapes and the
// order of members aside, numbers by exact value. Members that share a name all count, in their order. No
// result is the start of another, or more than three times as long as `text`.
// False if `text` is not JSON or is nested too deeply.
bool read_json(std::string_view text, Buffer& out);

// Whether it is the nesting that `read_json` fails on.
bool is_too_deep_json(std::string_view text);

}  // namespace rowdiff
