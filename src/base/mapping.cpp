#include "base/mapping.h"

#include <sys/mman.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

#include "base/buffer.h"

namespace rowdiff {
namespace {

// What the signal handler knows of a mapping. A slot is taken while `start` is set.
struct Slot {
  std::atomic<char*> start;
  std::atomic<std::size_t> size;
  std::atomic<bool> damaged;
};

std::array<Slot, 256> mapping_slots;
struct sigaction earlier_action;

void* map_zeros(void* at, std::size_t size) {
  return ::mmap(at, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | (at == nullptr ? 0 : MAP_FIXED), -1, 0);
}

void on_bus_error(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const char* const address = static_cast<const char*>(info->si_addr);
  for (Slot& slot : mapping_slots) {
    char* const start = slot.start;
    if (start != nullptr && address >= start && address < start + slot.size) {
      slot.damaged = true;
      if (map_zeros(start, slot.size) != MAP_FAILED) {
        return;
      }
    }
  }
  ::sigaction(SIGBUS, &earlier_action, nullptr);
  ::raise(SIGBUS);
}

void catch_bus_errors() {
  struct sigaction action{};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO;
  ::sigaction(SIGBUS, &action, &earlier_action);
}

}  // namespace

Mapping::Mapping(const File& file, std::size_t size) {
  static std::once_flag once;
  std::call_once(once, catch_bus_errors);

  // The file is laid over zeros, which leaves padding even where it ends with a page.
  void* const start = map_zeros(nullptr, size + Buffer::kPadding);
  if (start == MAP_FAILED) {
    return;
  }
  if (::mmap(start, size, PROT_READ, MAP_SHARED | MAP_FIXED, file.descriptor_, 0) != MAP_FAILED) {
    for (; slot_ < mapping_slots.size(); ++slot_) {
      Slot& slot = mapping_slots[slot_];
      if (char* free = nullptr; slot.start.compare_exchange_strong(free, static_cast<char*>(start))) {
        slot.size = size;
        slot.damaged = false;
        bytes_ = {static_cast<const char*>(start), size};
        return;
      }
    }
  }
  ::munmap(start, size + Buffer::kPadding);
}

Mapping::~Mapping() {
  if (!bytes_.empty()) {
    mapping_slots[slot_].size = 0;
    ::munmap(mapping_slots[slot_].start.exchange(nullptr), bytes_.size() + Buffer::kPadding);
  }
}

bool Mapping::damaged() const { return !bytes_.empty() && mapping_slots[slot_].damaged; }

}  // namespace rowdiff
