#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "db/engine.h"
#include "db/relation.h"
#include "db/writing/capacity.h"
#include "row/terms.h"

namespace rowdiff {

// Most cells of A are spelled as B's literal already, and plainly fit. This copies those, to the very bytes
// that conversion, checking and spelling would give. Safe from several threads.
class Shortcut {
 public:
  Shortcut(const Terms& terms, db::Engine engine, const db::SqlColumn& column, const db::Capacity& capacity);

  // False, with nothing appended, if the padded cell has to go the general way.
  bool append(const Cell& cell, Buffer& out) const;

 private:
  enum class Way : std::uint8_t { none, text, boolean, number, day, time, number_or_text };

  void choose_for_sqlite(Affinity affinity, const db::Capacity& capacity);
  void choose_for_number(const db::SqlColumn& column, const db::Capacity& capacity);
  void choose_for_time(const Terms& terms, const db::Capacity& capacity);

  // Each returns the end, or null.
  char* put_text(char* to, std::string_view text) const;
  char* put_number(char* to, std::string_view text) const;
  char* put_time(char* to, std::string_view text) const;

  db::Engine engine_;
  Way way_ = Way::none;
  std::size_t max_size_ = 0;  // of text, or of a number's whole part
  std::size_t max_decimals_ = 0;
  bool may_be_negative_ = true;
  bool is_float_ = false;
  bool is_instant_ = false;
  bool few_years_ = false;
};

}  // namespace rowdiff
