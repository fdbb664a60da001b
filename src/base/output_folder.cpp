#include "base/output_folder.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <vector>

#include "base/file.h"
#include "base/lines.h"
#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarkFile = ".rowdiff";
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

bool is_plain_name(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && name.find('/') == std::string::npos;
}

std::set<std::string> names_in_mark(const fs::path& folder) {
  const std::string text = fs::exists(folder / kMarkFile) ? read_file(folder / kMarkFile) : "";
  std::set<std::string> names;
  for (const std::string_view line : lines_in(text)) {
    if (std::string name(line); is_plain_name(name)) {
      names.insert(std::move(name));
    }
  }
  return names;
}

std::set<std::string> files_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_plain_name(entry.path().filename())) {
      names.insert(entry.path().filename());
    }
  }
  return names;
}

}  // namespace

OutputFolder::OutputFolder(const std::string& path) : path_(path) {
  try {
    in_folder(path_, [&] {
      if (!fs::exists(fs::symlink_status(path_))) {
        created_.emplace(path_, TemporaryPath::Folder::if_empty);
      }
      fs::create_directories(path_);
      if (!fs::exists(path_ / kMarkFile) && !is_half_replaced(path_) && !holds_nothing(path_)) {
        throw Error(fmt::format("{}: the folder holds files that rowdiff did not write", path),
                    "name a new or empty folder");
      }
      lock();
      earlier_ = names_in_mark(path_);
      if (is_half_replaced(path_)) {
        move_staged_in();
      }
      fs::remove_all(path_ / kStaging);
      fs::create_directory(staging_.emplace(path_ / kStaging).path());
    });
  } catch (...) {
    release();
    throw;
  }
}

OutputFolder::~OutputFolder() { release(); }

bool OutputFolder::is_half_replaced(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path / kStaging / kMarkFile, ignored);
}

void OutputFolder::release() {
  staging_.reset();
  created_.reset();
  if (lock_ >= 0) {
    ::close(lock_);
  }
}

void OutputFolder::lock() {
  lock_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock_ < 0) {
    throw Error(fmt::format("{}: cannot open: {}", path_.string(), std::generic_category().message(errno)));
  }
  if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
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
    std::set<std::string> names = files_in(path_ / kStaging);
    std::ranges::set_intersection(earlier_, keep, std::inserter(names, names.end()));
    std::string lines;
    for (const std::string& name : names) {
      lines += name + '\n';
    }
    // Once the new mark is staged, all is known that a later run needs to do the rest.
    AtomicFile mark(path_ / kStaging / kMarkFile);
    mark.write(lines);
    mark.commit();
    move_staged_in();
  });
}

void OutputFolder::move_staged_in() {
  const fs::path staging = path_ / kStaging;
  std::set<std::string> names = names_in_mark(staging);
  std::vector<Move> moves;
  std::deque<TemporaryPath> stale;
  for (const std::string& name : files_in(staging)) {
    moves.push_back({.from = staging / name, .to = path_ / name});
  }
  for (const std::string& name : earlier_) {
    const fs::file_status status = fs::symlink_status(path_ / name);
    if (!names.contains(name) && fs::exists(status) && !fs::is_directory(status)) {
      moves.push_back({.from = path_ / name, .to = stale.emplace_back(hidden_path_in(staging)).path()});
    }
  }
  moves.push_back({.from = staging / kMarkFile, .to = path_ / kMarkFile});
  move_together(moves);
  earlier_ = std::move(names);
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
