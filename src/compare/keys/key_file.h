#pragma once

#include <string>

#include "compare/keys/key_set.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// Fills and seals `keys` from an earlier result as csv, cells or jsonl, or from a delimited file that has
// the key's columns. Throws Error for anything else.
void read_key_file(const std::string& path, KeySet& keys, Observer& observer, const std::stop_token& stop);

}  // namespace rowdiff
