#pragma once

#include <span>
#include <string>
#include <vector>

#include "row/cell.h"
#include "rowdiff/error.h"
#include "rowdiff/options.h"

// What the options say about each side.
namespace rowdiff {

enum class SourceForm : std::uint8_t { text, dump, database };

// A file of the kind that people write, a job or SQL. Throws Error at once for one that is far too large.
std::string read_written_file(const std::string& path);

// Replaces `@FILE` by the SQL that the file holds.
void read_if_file(std::string& sql);

// The side's own options over the two-sided ones, with its password from the environment and `@FILE` read.
SideOptions options_of(const Options& options, Side side);

// Throws Error for an option that applies to none of its sides. There is one form for each side.
void check_applicable(const Options& options, std::span<const SourceForm> forms);

// Throws Error if writing `output` would replace anything that the sides are read from.
void check_not_input(const Options& options, const std::string& output);
void check_not_among(const std::vector<std::string>& inputs, const std::string& output);

Error on_side(Side side, const Error& error);

}  // namespace rowdiff
