#pragma once

#include <cstdint>
#include <span>
#include <string>

// Names that work in progress has in the file system, and the step that makes it a result.
namespace rowdiff {

// Whatever is at the path is removed when this is destroyed.
class TemporaryPath {
 public:
  enum class Folder : std::uint8_t { with_contents, if_empty };

  explicit TemporaryPath(std::string path, Folder folder = Folder::with_contents);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::string& path() const { return path_; }
  void remove() const;

 private:
  std::string path_;
  Folder folder_;
};

// For a program that ends without unwinding. Moves that are under way end first, and no other begins.
void remove_temporary_paths();

// A path in `folder` that is hidden and unused, and that no reader takes for a result.
std::string hidden_path_in(const std::string& folder);

struct Move {
  std::string from;
  std::string to;
};

// Renames all, in order, or throws Error and takes back those that were done. A file that was replaced can
// be put back only where it could be given a hard link.
void move_together(std::span<const Move> moves);

}  // namespace rowdiff
