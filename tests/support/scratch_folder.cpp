#include "support/scratch_folder.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "base/file.h"

namespace rowdiff::test {

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "rowdiff-test-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), path_);
  }
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::path(std::string_view name) const { return std::filesystem::path(path_) / name; }

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path(name), std::ios::binary);
  file << bytes;
  file.close();
  return path(name);
}

std::string ScratchFolder::read(std::string_view name) const { return read_file(path(name)); }

std::vector<std::string> ScratchFolder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace rowdiff::test
