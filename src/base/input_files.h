#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

namespace rowdiff {

// What tells a regular file from all others, whichever path leads to it. "-" is standard input.
using FileId = std::pair<std::uint64_t, std::uint64_t>;
std::optional<FileId> regular_file_id(const std::string& path);

// Files that no output may replace.
class InputFiles {
 public:
  explicit InputFiles(std::span<const std::string> paths) { add(paths); }

  void add(std::span<const std::string> paths);

  // Throws Error if the path leads to one of them.
  void refuse_as_output(const std::string& path) const;

 private:
  std::set<FileId> ids_;
};

}  // namespace rowdiff
