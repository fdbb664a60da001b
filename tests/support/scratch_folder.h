#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rowdiff::test {

// A new, empty folder that is removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }
  std::string path(std::string_view name) const;

  // Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  std::string read(std::string_view name) const;
  // Of everything directly inside, sorted.
  std::vector<std::string> names() const;

 private:
  std::string path_;
};

}  // namespace rowdiff::test
