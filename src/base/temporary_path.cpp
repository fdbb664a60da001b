#include "base/temporary_path.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <deque>
#include <filesystem>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

#include "rowdiff/error.h"

namespace rowdiff {
namespace {

struct Registry {
  std::recursive_mutex mutex;               // the thread that has to end the program may hold it
  std::vector<const TemporaryPath*> paths;  // a folder comes before what is in it
};

Registry& registry() {
  static Registry instance;
  return instance;
}

// A move that can be taken back.
class Step {
 public:
  explicit Step(const Move& move)
      : move_(move), backup_(hidden_path_in(std::filesystem::path(move.from).parent_path())) {}

  bool take(bool final) {
    if (!final) {
      backed_up_ = ::link(move_.to.c_str(), backup_.path().c_str()) == 0;
      was_free_ = !backed_up_ && errno == ENOENT;
    }
    return ::rename(move_.from.c_str(), move_.to.c_str()) == 0;
  }

  void take_back() const {
    if (backed_up_) {
      ::rename(backup_.path().c_str(), move_.to.c_str());
    } else if (was_free_) {
      ::rename(move_.to.c_str(), move_.from.c_str());
    }
  }

 private:
  const Move& move_;
  TemporaryPath backup_;
  bool backed_up_ = false;
  bool was_free_ = false;
};

}  // namespace

TemporaryPath::TemporaryPath(std::string path, Folder folder) : path_(std::move(path)), folder_(folder) {
  const std::scoped_lock lock(registry().mutex);
  registry().paths.push_back(this);
}

TemporaryPath::~TemporaryPath() {
  const std::scoped_lock lock(registry().mutex);
  remove();
  std::erase(registry().paths, this);
}

// The usual cases need neither memory nor a descriptor, the want of which may be why the work ends.
void TemporaryPath::remove() const {
  if (::rmdir(path_.c_str()) != 0 && errno != ENOENT && folder_ == Folder::with_contents &&
      ::unlink(path_.c_str()) != 0) {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
}

void remove_temporary_paths() {
  registry().mutex.lock();  // for good
  const std::vector<const TemporaryPath*>& paths = registry().paths;
  std::ranges::for_each(paths.rbegin(), paths.rend(), &TemporaryPath::remove);
}

std::string hidden_path_in(const std::string& folder) {
  std::random_device random;
  return std::filesystem::path(folder) / fmt::format(".rowdiff-{:08x}{:08x}.part", random(), random());
}

void move_together(std::span<const Move> moves) {
  const std::scoped_lock lock(registry().mutex);
  const std::size_t count = moves.size();
  std::deque<Step> steps(moves.begin(), moves.end());
  for (std::size_t done = 0; done < count; ++done) {
    if (!steps[done].take(done + 1 == count)) {
      const int cause = errno;
      for (std::size_t left = done; left > 0; --left) {
        steps[left - 1].take_back();
      }
      throw Error(
          fmt::format("{}: cannot write: {}", moves[done].to, std::generic_category().message(cause)));
    }
  }
}

}  // namespace rowdiff
