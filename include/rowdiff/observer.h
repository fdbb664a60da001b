#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace rowdiff {

struct Progress {
  std::string_view stage;          // such as "sorting", "comparing" or "writing"
  std::uint64_t rows = 0;          // handled in this stage, both sides together
  std::optional<double> fraction;  // of this stage, where the size of the inputs is known
};

// Hears what a run has to say beside its result. Calls come from any thread, also at the same time.
class Observer {
 public:
  virtual ~Observer() = default;

  // Something that the user should know, in one sentence without a final stop.
  virtual void notice(std::string_view /*text*/) {}
  // The plan, each SQL statement and the time per stage.
  virtual void detail(std::string_view /*text*/) {}
  virtual void progress(const Progress& /*progress*/) {}
};

}  // namespace rowdiff
