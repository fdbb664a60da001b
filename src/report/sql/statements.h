#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "base/buffer.h"
#include "merge/difference.h"
#include "report/sql/handovers.h"
#include "report/sql/new_value.h"
#include "report/sql/repair_plan.h"

namespace rowdiff {

// What one difference adds to a script.
enum class Part : std::uint8_t {
  deletion,       // a whole statement
  copy_deletion,  // a statement up to the number in its LIMIT, so that those for identical rows can be joined
  update,         // a whole statement
  new_row,        // the values in parentheses
};

// Turns differences into SQL. For one thread.
class Statements {
 public:
  explicit Statements(const RepairPlan& plan) : plan_(plan) {}

  // Throws the refusal if no statement makes this row of B equal to A's.
  Part append(const Difference& difference, Buffer& out);

  // By side, the notes for `Doubts` that have gathered.
  std::array<Buffer, 2>& doubts() { return doubts_; }
  std::vector<Handover>& handovers() { return handovers_; }

 private:
  Part append_deletion(const Difference& difference, Buffer& out);
  void append_update(const Difference& difference, Buffer& out);
  void append_new_row(const Difference& difference, Buffer& out);
  void append_new_value(const Difference& difference, std::size_t place, Buffer& out);
  bool append_where(const Difference& difference, Buffer& out) const;
  void append_match(const Difference& difference, const RepairColumn& column, Buffer& out) const;
  void note_handovers(const Difference& difference);
  void doubt_absence(const Difference& difference, Side side);

  std::string row_name(const Difference& difference) const;
  std::string misfit_of(const Difference& difference, const RepairColumn& column) const;

  const RepairPlan& plan_;
  NewValue new_value_;
  std::array<Buffer, 2> doubts_;
  std::vector<Handover> handovers_;
  Buffer condition_;
  Buffer store_;
};

}  // namespace rowdiff
