#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "row/batch.h"
#include "text/dialect.h"

// The loops that see every byte of a file, compiled for each instruction set and chosen at run time.
namespace rowdiff {

struct RegularRecords {
  const char* rest;  // the start of the next record
  std::uint64_t lines;
};

// Appends the records at the start of padded `text` for as long as they are complete and regular: the right
// number of fields, some content, and quotes only around whole fields.
RegularRecords scan_regular_records(std::string_view text, const TextDialect& dialect,
                                    std::vector<Row>& rows);

// Line ends in padded text, a CRLF counted once.
std::uint64_t count_lines(std::string_view text);

}  // namespace rowdiff
