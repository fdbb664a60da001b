#pragma once

#include <span>
#include <string>

#include "job/tables.h"
#include "report/destination.h"

namespace rowdiff {

// The job file that does what the options do, without passwords. It is made from the sources and from what
// `set_option` was given. With `tables` it has a check for each chosen one, otherwise one check. Paths are
// made relative to `folder`, where the file is to lie, or absolute if that is empty. Throws Error for a
// source that is a pipe.
std::string job_text(const Options& options, const std::string& folder = {},
                     std::span<const TablePair> tables = {});

struct NamedOptions {
  std::string name;
  Options options;
};

// The same for one or more comparisons that each have their own options. Paths are made absolute.
std::string job_text(std::span<const NamedOptions> checks);

// What --write-job asks for, to be committed.
std::unique_ptr<Destination> draft_job(const Options& options, std::span<const TablePair> tables);

}  // namespace rowdiff
