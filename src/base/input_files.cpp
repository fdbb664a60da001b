#include "base/input_files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rowdiff/error.h"

namespace rowdiff {

std::optional<FileId> regular_file_id(const std::string& path) {
  struct stat status{};
  const bool found = (path == "-" ? ::fstat(STDIN_FILENO, &status) : ::stat(path.c_str(), &status)) == 0;
  return found && S_ISREG(status.st_mode) ? std::optional(FileId(status.st_dev, status.st_ino))
                                          : std::nullopt;
}

void InputFiles::add(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    if (const std::optional<FileId> id = regular_file_id(path)) {
      ids_.insert(*id);
    }
  }
}

void InputFiles::refuse_as_output(const std::string& path) const {
  if (const std::optional<FileId> id = path == "-" ? std::nullopt : regular_file_id(path);
      id && ids_.contains(*id)) {
    throw Error(fmt::format("{}: is an input, and would be replaced", path),
                "name another file for the output");
  }
}

}  // namespace rowdiff
