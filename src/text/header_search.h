#pragma once

#include <span>
#include <string>

#include "text/sample.h"

namespace rowdiff {

// Where the header lies in a sample, and how well the records below it fit.
struct HeaderPlace {
  std::size_t index = 0;  // the records before it are titles
  bool in_doubt = false;  // those could as well be the header and its rows
  bool names_the_key = false;
  std::size_t fitting = 0;  // records of the header's width, itself included
  std::size_t misfits = 0;
};

// `key` holds names that the user expects.
HeaderPlace search_header(std::span<const SampleRecord> sample, std::span<const std::string> key);

// The fit of the sample when its first record is the header.
HeaderPlace first_as_header(std::span<const SampleRecord> sample, std::span<const std::string> key);

// Whether the first record lacks just the name of a first column that tells the other records apart.
bool leaves_row_names_unnamed(std::span<const SampleRecord> sample);

}  // namespace rowdiff
