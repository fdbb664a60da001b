#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/temporary_path.h"

namespace rowdiff {

// A folder that rowdiff fills: new, empty or marked as rowdiff's, and locked while this lives. New files wait
// in a hidden folder until `commit`. The mark lists rowdiff's files, and no other is replaced or removed.
class OutputFolder {
 public:
  explicit OutputFolder(const std::string& path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  // Whether a `commit` is under way or was killed, so that the folder may mix the files of two runs. The next
  // run in the folder completes it.
  static bool is_half_replaced(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  // The files that earlier runs left.
  const std::set<std::string>& earlier() const { return earlier_; }

  // Where to write the file that is to get this name.
  std::string stage(const std::string& name) const;
  // Moves what was staged into place, and removes the earlier files that are not in `keep`. If it
  // throws, the folder is as it was.
  void commit(const std::set<std::string>& keep);

 private:
  void lock();
  void move_staged_in();
  void release();

  std::filesystem::path path_;
  std::optional<TemporaryPath> created_;
  int lock_ = -1;
  std::set<std::string> earlier_;
  std::optional<TemporaryPath> staging_;
};

// Makes users' names into file names that are safe, and distinct even where letter case is ignored.
class FileNamer {
 public:
  std::string stem_for(std::string_view name);

 private:
  std::set<std::string> taken_;
};

}  // namespace rowdiff
