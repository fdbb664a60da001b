#include "base/machine.h"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace rowdiff {
namespace {

// The folders of this process's control group and its ancestors, under version 2 and under version 1.
std::vector<std::filesystem::path> control_groups(const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream memberships("/proc/self/cgroup");
  std::string id;
  std::string controllers;
  std::string group;
  while (std::getline(std::getline(std::getline(memberships, id, ':'), controllers, ':'), group)) {
    if (controllers.empty() || controllers == controller) {
      folders.push_back(std::filesystem::path("/sys/fs/cgroup") / controllers);
      for (const auto& part : std::filesystem::path(group).relative_path()) {
        folders.push_back(folders.back() / part);
      }
    }
  }
  return folders;
}

}  // namespace

std::uint64_t usable_memory() {
  auto memory = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const auto& folder : control_groups("memory")) {
    for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(folder / name) >> limit) {
        memory = std::min(memory, limit);
      }
    }
  }
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0) {
      memory = std::min<std::uint64_t>(memory, limit.rlim_cur);
    }
  }
  return memory;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  std::uint64_t cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                            ? static_cast<unsigned>(CPU_COUNT(&allowed))
                            : std::thread::hardware_concurrency();
  for (const auto& folder : control_groups("cpu")) {
    std::uint64_t quota = 0;
    if (std::uint64_t period = 0; std::ifstream(folder / "cpu.max") >> quota >> period && period > 0) {
      cores = std::min(cores, (quota + period - 1) / period);
    }
  }
  return std::max(1U, static_cast<unsigned>(cores));
}

void keep_little_free_memory() {
  ::mallopt(M_MMAP_THRESHOLD, 2 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 2 << 20);
  // Each further heap reserves 64 MB of addresses. Under `ulimit -v` they get an eighth of those.
  if (rlimit limit{}; ::getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    ::mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<rlim_t>(limit.rlim_cur >> 29, 1, 1024)));
  }
}

void release_free_memory() {
  // Under another allocator, the first call sets up glibc's own, which two threads must not do at once.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  ::malloc_trim(0);
}

}  // namespace rowdiff
