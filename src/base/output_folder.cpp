#include "base/output_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

#include "base/file.h"
#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMark = ".rowdiff";
constexpr const char* kStaging = ".rowdiff-staging";

template <class Action>
void in_folder(const fs::path& folder, Action action) {
  try {
    action();
  } catch (const fs::filesystem_error& error) {
    throw Error(fmt::format("{}: cannot write: {}", folder.string(), error.code().message()));
  }
}

bool holds_nothing(const fs::path& folder) {
  return std::ranges::all_of(fs::directory_iterator(folder), [](const fs::directory_entry& entry) {
    return entry.path().filename() == kStaging;
  });
}

}  // namespace

OutputFolder::OutputFolder(const std::string& path) : path_(path) {
  in_folder(path_, [&] {
    created_ = fs::create_directories(path_);
    if (!fs::exists(path_ / kMark) && !holds_nothing(path_)) {
      throw Error(fmt::format("{}: the folder holds files that rowdiff did not write", path),
                  "name a new or empty folder");
    }
  });
  lock();
  try {
    in_folder(path_, [&] {
      std::istringstream mark(fs::exists(path_ / kMark) ? read_file(path_ / kMark) : "");
      for (std::string name; std::getline(mark, name);) {
        if (!name.empty() && !name.starts_with('.') && name.find('/') == std::string::npos) {
          earlier_.insert(name);
        }
      }
      fs::remove_all(path_ / kStaging);
      fs::create_directory(path_ / kStaging);
    });
  } catch (...) {
    ::close(lock_);
    throw;
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(path_ / kStaging, ignored);
  if (created_) {
    fs::remove(path_, ignored);  // only while it is empty
  }
  ::close(lock_);
}

void OutputFolder::lock() {
  lock_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ < 0) {
    throw Error(fmt::format("{}: cannot open: {}", path_.string(), std::generic_category().message(errno)));
  }
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    ::close(lock_);
    throw Error(fmt::format("{}: another rowdiff is writing to the folder", path_.string()),
                "wait for it, or name another folder");
  }
}

std::string OutputFolder::stage(const std::string& name) const {
  std::error_code ignored;
  if (!earlier_.contains(name) && fs::exists(fs::symlink_status(path_ / name, ignored))) {
    throw Error(fmt::format("{}: is in the way, and rowdiff did not write it", (path_ / name).string()),
                "move it elsewhere");
  }
  return path_ / kStaging / name;
}

void OutputFolder::commit(const std::set<std::string>& keep) {
  in_folder(path_, [&] {
    std::set<std::string> staged;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_ / kStaging)) {
      staged.insert(entry.path().filename());
    }
    // The mark comes first, so that it lists every file of ours wherever this is interrupted.
    earlier_.insert(staged.begin(), staged.end());
    write_mark(earlier_);
    for (const std::string& name : staged) {
      fs::rename(path_ / kStaging / name, path_ / name);
    }
    std::erase_if(earlier_, [&](const std::string& name) {
      const bool stale = !staged.contains(name) && !keep.contains(name);
      if (stale) {
        fs::remove(path_ / name);
      }
      return stale;
    });
    write_mark(earlier_);
  });
}

void OutputFolder::write_mark(const std::set<std::string>& names) const {
  std::string lines;
  for (const std::string& name : names) {
    lines += name + '\n';
  }
  AtomicFile mark(path_ / kMark);
  mark.write(lines);
  mark.commit();
}

std::string FileNamer::stem_for(std::string_view name) {
  constexpr std::size_t kLongest = 200;
  std::string stem;
  for (const char byte : name) {
    const bool plain = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
                       (byte >= '0' && byte <= '9') || byte == '_' ||
                       (!stem.empty() && (byte == '-' || byte == '.'));
    if (stem.size() < kLongest) {
      stem += plain ? std::string(1, byte) : fmt::format("%{:02X}", static_cast<unsigned char>(byte));
    }
  }
  std::string unique = stem.empty() ? "_" : stem;
  for (int number = 2; !taken_.insert(ascii_lower(unique)).second; ++number) {
    unique = fmt::format("{}~{}", stem, number);
  }
  return unique;
}

}  // namespace rowdiff
