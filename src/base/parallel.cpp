#include "base/parallel.h"

#include <mutex>
#include <thread>
#include <vector>

namespace rowdiff {

void run_parallel(unsigned workers, std::stop_source stop, const std::function<void(unsigned)>& work) {
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](const auto& step) {
    try {
      step();
    } catch (const Cancelled&) {
      stop.request_stop();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = failure ? failure : std::current_exception();
      stop.request_stop();
    }
  };
  {
    std::vector<std::jthread> threads;
    guarded([&] {
      for (unsigned worker = 1; worker < workers; ++worker) {
        threads.emplace_back([&, worker] { guarded([&] { work(worker); }); });
      }
      work(0);
    });
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
  throw_if_cancelled(stop.get_token());
}

}  // namespace rowdiff
