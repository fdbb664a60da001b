#pragma once

#include <string>
#include <string_view>

#include "base/spool.h"
#include "db/session.h"

namespace rowdiff {

// Conditions that must hold for a script to be right and that only a server can judge. They wait until its
// rows have been read, in fixed memory.
class Doubts {
 public:
  explicit Doubts(const std::string& temp_dir) : spool_(temp_dir) {}

  // Notes one for `add`. `reason` says what is wrong unless `condition` holds.
  static void note(std::string_view condition, std::string_view reason, Buffer& notes);
  void add(const Buffer& notes) { spool_.write(notes.view()); }

  // Throws the refusal for the first that does not hold.
  void settle(db::Session& session) const;

 private:
  Spool spool_;
};

}  // namespace rowdiff
